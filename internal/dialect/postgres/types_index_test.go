package postgres

import (
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestUserTypesAreFoundWhileTheirListGrows(t *testing.T) {
	types := append(make([]schema.UserType, 0, 3), schema.UserType{Schema: "a", Name: "e"})
	var index typeIndex
	expect := func(list []schema.UserType, declared string, want *schema.UserType) {
		t.Helper()
		if got := index.userType(&schema.Catalog{Types: list}, declared); got != want {
			t.Errorf("%s: got %v, want %v", declared, got, want)
		}
	}
	expect(types, "e", &types[0])
	expect(types, "b.e", nil)

	grown := types[:3]
	grown[1] = schema.UserType{Schema: "public", Name: "e"}
	grown[2] = schema.UserType{Schema: "B", Name: "e"}
	expect(grown, "e", &grown[1])
	expect(grown, `"B".e[]`, &grown[2])
	expect(types, `"B".e`, nil)

	grown[0] = schema.UserType{}
	expect(grown, "a.e", nil)

	other := []schema.UserType{{Name: "x"}, {Name: "y"}, {Schema: "a", Name: "e"}}
	expect(other, "a.e", &other[2])
	expect(other, `"B".e`, nil)
}
