package change

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// nameIndex finds entries by some names that their tables hold. It is built at the first need, which most scripts never have.
// Names are only added, so a match may be out of date.
type nameIndex struct {
	// byName has the names in lower case.
	byName map[string][]holder
	// bySchema and has repeat the names that many tables hold, which would be slow to search.
	bySchema map[schema.Name][]*entry
	has      map[heldName]bool
	// position is how much of the journal it has read.
	position int
}

// holder is a table that holds a name, and the schema that the name is in.
type holder struct {
	schema string
	entry  *entry
}

type heldName struct {
	name string
	holder
}

func (x *nameIndex) add(name schema.Name, owner *entry) {
	if name.Name == "" {
		return
	}
	key := strings.ToLower(name.Name)
	added := holder{schema: name.Schema, entry: owner}
	holders := x.byName[key]
	isRare := len(holders) < manyNamesakes
	if isRare && slices.Contains(holders, added) || x.has[heldName{key, added}] {
		return
	}

	holders = append(holders, added)
	put(&x.byName, key, holders)
	switch {
	case len(holders) == manyNamesakes:
		x.listBySchema(key, holders...)
	case len(holders) > manyNamesakes:
		x.listBySchema(key, added)
	}
}

func (x *nameIndex) listBySchema(key string, holders ...holder) {
	for _, listed := range holders {
		name := schema.Name{Schema: listed.schema, Name: key}
		put(&x.bySchema, name, append(x.bySchema[name], listed.entry))
		put(&x.has, heldName{key, listed}, true)
	}
}

// in returns the entries that have, or once had, a name in just this schema.
func (x *nameIndex) in(schemaName, name string) []*entry {
	wanted := lowerName(schemaName, name)
	holders := x.byName[wanted.Name]
	if len(holders) >= manyNamesakes {
		return x.bySchema[wanted]
	}

	var entries []*entry
	for _, candidate := range holders {
		if candidate.schema == schemaName {
			entries = append(entries, candidate.entry)
		}
	}
	return entries
}

// mayHave returns those that may have it, where the name or their own may leave the schema out.
func (x *nameIndex) mayHave(name schema.Name) []*entry {
	if name.Schema != "" {
		return slices.Concat(x.in(name.Schema, name.Name), x.in("", name.Name))
	}
	var entries entrySet
	for _, candidate := range x.byName[strings.ToLower(name.Name)] {
		entries.add(candidate.entry)
	}
	return entries.list
}

func lowerName(schemaName, name string) schema.Name {
	return schema.Name{Schema: schemaName, Name: strings.ToLower(name)}
}
