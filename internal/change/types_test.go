package change

import (
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func createType(userType schema.UserType) Change {
	return Change{Op: CreateType{Type: userType}}
}

// alterType alters the type called e.
func alterType(op AlterType) Change {
	op.Name.Name = "e"
	return Change{Op: op}
}

// withTypes creates a table whose columns a, b, c ... have these types.
func withTypes(types ...string) Change {
	var table schema.Table
	for i, declared := range types {
		table.Columns = append(table.Columns, schema.Column{Name: string(rune('a' + i)), Type: declared})
	}
	return createFrom("t", table)
}

func TestTypes(t *testing.T) {
	enum := createType(schema.UserType{Name: "e", Labels: []string{"a", "b"}})
	check := &schema.Constraint{Kind: schema.Check}

	cases := []editCase{
		{
			name: "labels",
			changes: []Change{
				alterType(AlterType{Label: "last"}),
				alterType(AlterType{Label: "first", Before: "a"}),
				alterType(AlterType{Label: "third", After: "a"}),
				alterType(AlterType{Label: "renamed", OldLabel: "b"}),
			},
			want: "type schema:public name:e labels:[first a third renamed last]",
		},
		{
			name: "a domain's properties",
			changes: []Change{
				alterType(AlterType{Drop: true}),
				createType(schema.UserType{Name: "e", Base: "int"}),
				alterType(AlterType{NotNull: new(true)}),
				alterType(AlterType{Default: new("1")}),
				alterType(AlterType{AddCheck: check}),
				alterType(AlterType{AddCheck: check}),
				alterType(AlterType{DropCheck: "e_check"}),
			},
			want: "type schema:public name:e base:int not_null:true default:1 checks:[{name:e_check1 kind:check}]",
		},
		{
			name:    "columns follow a rename",
			changes: []Change{withTypes("e", "public.e[]", "date"), alterType(AlterType{To: "Mood"})},
			want:    `t(a "Mood", b "Mood"[], c date)` + "\ntype schema:public name:Mood labels:[a b]",
		},
		{
			name: "CASCADE goes through domains",
			changes: []Change{
				createType(schema.UserType{Name: "d", Base: "e"}),
				withTypes("e", `public."e"[]`, "d", "date"),
				alterType(AlterType{Drop: true, Cascade: true}),
			},
			want: "t(d date)",
		},
		{
			name: "CASCADE leaves the default schema's type of that name",
			changes: []Change{
				createType(schema.UserType{Schema: "s", Name: "e"}),
				withTypes("e", "s.e"),
				alterType(AlterType{Name: schema.Name{Schema: "s"}, Drop: true, Cascade: true}),
			},
			want: "t(a e)\ntype schema:public name:e labels:[a b]",
		},
		{name: "a type twice", changes: []Change{enum}, wantErr: "type e already exists"},
		{name: "a label twice", changes: []Change{alterType(AlterType{Label: "a"})}, wantErr: "label a already exists"},
		{name: "no such label", changes: []Change{alterType(AlterType{Label: "y", OldLabel: "z"})}, wantErr: "there is no label z"},
		{name: "no such type", changes: []Change{alterType(AlterType{Name: schema.Name{Schema: "s"}})}, wantErr: "there is no enum or domain s.e"},
	}
	for i := range cases {
		cases[i].engine = postgres
		cases[i].given = []Change{enum}
	}
	runCases(t, cases)
}
