package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// sequenceIndex finds a side's sequences by the column that they fill, and by their names in lower case.
type sequenceIndex struct {
	byColumn map[filledColumn]*schema.Sequence
	byName   map[string][]*schema.Sequence
}

type filledColumn struct {
	table  schema.Name
	column string
}

// HasReadSequences reports whether Sequences is all that the side has.
func (s *Side) HasReadSequences() bool {
	return s.Catalog.Server != nil && s.Catalog.Server.SequencesRead
}

// Sequences returns those that were read.
func (s *Side) Sequences() []schema.Sequence {
	if s.Catalog.Server == nil {
		return nil
	}
	return s.Catalog.Server.Sequences
}

func (s *Side) indexSequences() *sequenceIndex {
	if s.sequences != nil {
		return s.sequences
	}
	s.sequences = &sequenceIndex{byColumn: map[filledColumn]*schema.Sequence{}, byName: map[string][]*schema.Sequence{}}
	all := s.Sequences()
	for i := range all {
		sequence := &all[i]
		name := strings.ToLower(sequence.Name.Name)
		s.sequences.byColumn[filledColumn{table: sequence.Table, column: sequence.Column}] = sequence
		s.sequences.byName[name] = append(s.sequences.byName[name], sequence)
	}
	return s.sequences
}

// DrawsFromSequence reports whether a column is numbered by the engine.
func (s *Side) DrawsFromSequence(column *schema.Column) bool {
	return column.Identity != "" || s.NormalForm(column.Default) == ddl.NextValue
}

// SequenceOf returns the sequence that fills a column, or nil if none was read.
func (s *Side) SequenceOf(t *schema.Table, column *schema.Column) *schema.Sequence {
	return s.indexSequences().byColumn[filledColumn{table: t.ID(), column: column.Name}]
}

// TargetSequence returns the target's sequence that has the name of a source's, in the partner schema, or nil.
func (c *Comparison) TargetSequence(source schema.Name) *schema.Sequence {
	partner := cmp.Or(c.scope.partners[source.Schema], source.Schema)
	namesakes := c.Target.indexSequences().byName[strings.ToLower(source.Name)]
	at := slices.IndexFunc(namesakes, func(sequence *schema.Sequence) bool { return strings.EqualFold(sequence.Schema, partner) })
	if at < 0 {
		return nil
	}
	return namesakes[at]
}
