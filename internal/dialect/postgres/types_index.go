package postgres

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// typeIndex gives the places of a catalog's types, of which there may be one in each of thousands of schemas.
// An editor only appends to its list and blanks what is dropped, so the index can follow.
type typeIndex struct {
	// indexed is the part of the list that the maps cover.
	indexed []schema.UserType
	// bySpelling has the names as a live read gives them, and byBareName the same without their schemas.
	bySpelling, byBareName map[string]int
}

// withTypeIndex makes the functions that look up user types share one index.
func withTypeIndex(types dialect.Types) dialect.Types {
	index := &typeIndex{}
	types.Domain = index.domain
	types.UserType = index.userType
	types.Collation = index.collation
	return types
}

// userType, domain and collation keep no index between calls.
func userType(cat *schema.Catalog, declared string) *schema.UserType {
	return new(typeIndex).userType(cat, declared)
}

func domain(cat *schema.Catalog, c *schema.Column) value.Domain { return new(typeIndex).domain(cat, c) }

func collation(cat *schema.Catalog, c *schema.Column) value.Collation {
	return new(typeIndex).collation(cat, c)
}

// userType finds the enum or domain that a column's type names, or nil.
func (x *typeIndex) userType(cat *schema.Catalog, declared string) *schema.UserType {
	if named := x.find(cat, declared); named != nil && named.Kind == "" {
		return named
	}
	return nil
}

// find returns the type of any kind that a column's type names, or nil. A name
// without a schema is the default schema's type, or else one on the search path.
func (x *typeIndex) find(cat *schema.Catalog, declared string) *schema.UserType {
	if len(cat.Types) == 0 {
		return nil
	}
	x.follow(cat.Types)

	declared = strings.TrimSuffix(declared, "[]")
	for _, places := range []map[string]int{x.bySpelling, x.byBareName} {
		at, found := places[declared]
		if found && cat.Types[at].Name != "" {
			return &cat.Types[at]
		}
	}
	return nil
}

// follow takes in the types that were appended to the list, and starts anew for any other list.
func (x *typeIndex) follow(types []schema.UserType) {
	isSameList := len(x.indexed) > 0 && len(x.indexed) <= len(types) && &x.indexed[0] == &types[0]
	if !isSameList {
		*x = typeIndex{bySpelling: map[string]int{}, byBareName: map[string]int{}}
	}

	for at := len(x.indexed); at < len(types); at++ {
		added := &types[at]
		x.bySpelling[typeName(schema.Name{Schema: added.Schema, Name: added.Name})] = at
		x.byBareName[quote(added.Name)] = at
	}
	x.indexed = types
}
