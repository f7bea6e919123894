package change

import (
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// A sequence that a column owns is dropped with it, and so are the defaults of other columns that draw from it.

func (op OwnSequence) apply(e *Editor, _ schema.Name) error {
	sequence := e.canonical(Object{Kind: SequenceObject, Name: op.Sequence}).Name
	e.disown(sequence)
	if owner := e.find(op.Table); owner != nil && op.Column != "" {
		e.own(owner, op.Column, sequence)
	}
	return nil
}

func (e *Editor) own(owner *entry, column string, sequence schema.Name) {
	put(&e.objects.sequenceOwners, sequence, owner)
	put(&owner.lineage.sequences, sequence, column)
}

func (e *Editor) disown(sequence schema.Name) {
	if owner := e.objects.sequenceOwners[sequence]; owner != nil {
		delete(owner.lineage.sequences, sequence)
		delete(e.objects.sequenceOwners, sequence)
	}
}

// ownSerial ties a new serial column to the sequence that the engine makes for it. A name that is taken gets a number.
func (e *Editor) ownSerial(owner *entry, column *schema.Column) {
	if !strings.HasSuffix(column.Default, "::regclass)") || !column.NotNull {
		return
	}
	name := schema.Name{Schema: owner.table.Schema, Name: owner.table.Name + "_" + column.Name + "_seq"}
	implied := e.canonical(Object{Kind: SequenceObject, Name: name})
	if e.declared[name.Name] || column.Default != "nextval('"+e.spell(name)+"'::regclass)" {
		return
	}

	free := implied.Name
	for n := 1; e.objects.sequenceOwners[free] != nil; n++ {
		free.Name = name.Name + strconv.Itoa(n)
	}
	if free != implied.Name {
		column.Default = e.moveMentions(column.Default, implied, free)
	}
	e.own(owner, column.Name, free)
}

// dropSequences drops the sequences of the columns that are gone.
func (e *Editor) dropSequences(owner *entry) {
	for sequence, column := range owner.lineage.sequences {
		if owner.dropped || owner.table.Column(column) == nil {
			e.dropDependents(Object{Kind: SequenceObject, Name: sequence})
		}
	}
}
