package postgres

import (
	"runtime"
	"strings"
	"sync"
	"weak"

	"github.com/driftcheck/driftcheck/schema"
)

// typeIndexes holds a *typeIndex for each list of types that is in use, by a weak pointer to its first.
// A catalog is plain data with no room for one, and may have a type in each of thousands of schemas.
var typeIndexes sync.Map

// typeIndex gives the places of types. An editor only appends to its list and blanks what is dropped, so the index can follow.
type typeIndex struct {
	sync.Mutex
	// bySpelling has the names as a live read gives them, and byBareName the same without their schemas.
	bySpelling, byBareName map[string]int
	// length is how much of the list is indexed.
	length int
}

// userType finds the enum or domain that a column's type names, or nil. A name
// without a schema is the default schema's type, or else one on the search path.
func userType(cat *schema.Catalog, declared string) *schema.UserType {
	if len(cat.Types) == 0 {
		return nil
	}
	declared = strings.TrimSuffix(declared, "[]")
	index := indexOfTypes(cat.Types)
	index.Lock()
	defer index.Unlock()
	index.extend(cat.Types)

	for _, places := range []map[string]int{index.bySpelling, index.byBareName} {
		at, found := places[declared]
		if found && at < len(cat.Types) && cat.Types[at].Name != "" {
			return &cat.Types[at]
		}
	}
	return nil
}

func indexOfTypes(types []schema.UserType) *typeIndex {
	first := weak.Make(&types[0])
	if index, found := typeIndexes.Load(first); found {
		return index.(*typeIndex)
	}

	index := &typeIndex{bySpelling: map[string]int{}, byBareName: map[string]int{}}
	typeIndexes.Store(first, index)
	runtime.AddCleanup(&types[0], func(gone weak.Pointer[schema.UserType]) { typeIndexes.Delete(gone) }, first)
	return index
}

func (x *typeIndex) extend(types []schema.UserType) {
	for ; x.length < len(types); x.length++ {
		added := &types[x.length]
		x.bySpelling[typeName(schema.Name{Schema: added.Schema, Name: added.Name})] = x.length
		x.byBareName[quote(added.Name)] = x.length
	}
}
