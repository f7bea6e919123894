package change

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// journal lists the entries in the order in which they were added, made writable or dropped.
// Indexes and Editor.Progress each read on from where they stopped, so no change costs more with more tables.
type journal struct {
	entries []*entry
	// changeStart is where the change that is being applied began. wasRead is set once an index has read past that.
	changeStart int
	wasRead     bool
}

func (j *journal) note(changed *entry) {
	isRepeat := len(j.entries) > j.changeStart && j.entries[len(j.entries)-1] == changed
	if !isRepeat || j.wasRead {
		j.entries = append(j.entries, changed)
	}
}

// endChange notes a change's entries again if they were read meanwhile, since a table is changed after it is noted.
func (j *journal) endChange() {
	if j.wasRead {
		j.entries = append(j.entries, j.entries[j.changeStart:]...)
	}
	j.changeStart = len(j.entries)
	j.wasRead = false
}

// since returns what was noted from a position on, and moves that to the end.
func (j *journal) since(position *int) []*entry {
	unread := j.entries[*position:]
	*position = len(j.entries)
	if len(j.entries) > j.changeStart {
		j.wasRead = true
	}
	return unread
}

// anySchema is no schema's name. Under it, a nameIndex has the entries of all schemas.
const anySchema = "\x00"

// nameIndex finds entries by some names that their tables hold. It is built at the first need, which most scripts never have.
// Names are only added, so a match may be out of date.
type nameIndex struct {
	// byName has the names in lower case.
	byName map[schema.Name][]*entry
	has    map[indexedEntry]bool
	// position is how much of the journal it has read.
	position int
}

type indexedEntry struct {
	name  schema.Name
	entry *entry
}

func (x *nameIndex) add(name schema.Name, holder *entry) {
	if name.Name == "" {
		return
	}
	if x.byName == nil {
		x.byName = map[schema.Name][]*entry{}
		x.has = map[indexedEntry]bool{}
	}
	for _, schemaName := range []string{name.Schema, anySchema} {
		indexed := indexedEntry{name: lowerName(schemaName, name.Name), entry: holder}
		if !x.has[indexed] {
			x.has[indexed] = true
			x.byName[indexed.name] = append(x.byName[indexed.name], holder)
		}
	}
}

// in returns the entries that have, or once had, a name in just this schema.
func (x *nameIndex) in(schemaName, name string) []*entry {
	return x.byName[lowerName(schemaName, name)]
}

// mayHave returns those that may have it, where the name or their own may leave the schema out.
func (x *nameIndex) mayHave(name schema.Name) []*entry {
	if name.Schema == "" {
		return x.in(anySchema, name.Name)
	}
	return slices.Concat(x.in(name.Schema, name.Name), x.in("", name.Name))
}

func lowerName(schemaName, name string) schema.Name {
	return schema.Name{Schema: schemaName, Name: strings.ToLower(name)}
}
