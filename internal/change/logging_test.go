package change

import (
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestServerSettings(t *testing.T) {
	result := build(t, oracle,
		Change{Op: SetLogging{Logging: schema.Logging{Archive: schema.On, Database: schema.Supplemental{Minimal: schema.On, All: schema.On}}}},
		Change{Op: SetLogging{Logging: schema.Logging{WALLevel: "logical", Database: schema.Supplemental{All: schema.Off}}}},
		Change{Op: CreateSchema{Charset: "gbk"}},
		Change{Op: CreateSchema{}},
	)
	if got := compact(result.Logging); got != "archive:on database:{minimal:on all:off} groups_read:true wal_level:logical" {
		t.Errorf("the logging is %s", got)
	}
	if result.Charset != "gbk" {
		t.Errorf("the character set is %q", result.Charset)
	}
}

func TestLogGroups(t *testing.T) {
	all := schema.LogGroup{Kind: schema.LogAll}
	list := func(name, column string) schema.LogGroup {
		return schema.LogGroup{Name: name, Kind: schema.LogColumns, Columns: []string{column}}
	}
	add := func(group schema.LogGroup) Change { return on("t", AddLogGroup{Group: group}) }
	drop := func(group schema.LogGroup) Change { return on("t", DropLogGroup{Group: group}) }
	table := []Change{create("t", "a")}

	runCases(t, []editCase{
		{name: "one of a kind", given: table, changes: []Change{add(all), add(all)}, want: "t(a) log_groups:[{kind:all}]"},
		{
			name:    "lists go by name",
			given:   table,
			changes: []Change{add(list("x", "a")), add(list("y", "a")), add(all), drop(list("y", "")), drop(all)},
			want:    "t(a) log_groups:[{name:x kind:columns columns:[a]}]",
		},
		{name: "no such column", given: table, changes: []Change{add(list("x", "z"))}, wantErr: "t: there is no column z"},
		{name: "no such group", given: table, changes: []Change{drop(all)}, wantErr: "t: there is no log group all"},
	})
}

func TestPublications(t *testing.T) {
	publish := func(action PublishAction, publication schema.Publication) Change {
		publication.Name = "p"
		return Change{Op: Publish{Action: action, Publication: publication}}
	}
	only := func(table string) schema.Publication {
		return schema.Publication{Tables: []schema.PublishedTable{{Table: named(table)}}}
	}
	given := []Change{
		create("t", "a"),
		create("u"),
		publish(CreatePublication, schema.Publication{
			Schemas: []string{"s"},
			Tables:  []schema.PublishedTable{{Table: named("t"), Columns: []string{"a"}, Where: "a > 0"}},
		}),
	}
	const tables = "t(a)\nu()\n"
	const publishedT = "{table:{schema:public name:t} columns:[a] where:a > 0}"
	const publishedU = "{table:{schema:public name:u}}"

	cases := []editCase{
		{
			name:    "add",
			changes: []Change{publish(AddToPublication, only("u")), publish(AddToPublication, schema.Publication{Schemas: []string{"z"}})},
			want:    tables + "publication name:p schemas:[s z] tables:[" + publishedT + " " + publishedU + "]",
		},
		{
			name:    "drop from",
			changes: []Change{publish(DropFromPublication, only("t")), publish(DropFromPublication, schema.Publication{Schemas: []string{"s"}})},
			want:    tables + "publication name:p",
		},
		{
			name:    "set",
			changes: []Change{publish(SetPublicationTables, only("u")), publish(SetPublicationOptions, schema.Publication{Omits: []string{"delete"}, ViaRoot: true})},
			want:    tables + "publication name:p tables:[" + publishedU + "] omits:[delete] via_root:true",
		},
		{name: "drop", changes: []Change{publish(DropPublication, schema.Publication{})}, want: "t(a)\nu()"},
		{
			name:    "it follows renames",
			changes: []Change{on("t", RenameColumn{From: "a", To: "z"}), on("t", RenameTable{To: named("v")})},
			want:    "v(z)\nu()\npublication name:p schemas:[s] tables:[{table:{schema:public name:v} columns:[z] where:z > 0}]",
		},
		{name: "it loses a dropped table", changes: []Change{on("t", DropTable{})}, want: "u()\npublication name:p schemas:[s]"},
		{name: "twice", changes: []Change{publish(CreatePublication, only("u"))}, wantErr: "publication p already exists"},
		{name: "no such table", changes: []Change{publish(AddToPublication, only("z"))}, wantErr: "there is no table z"},
		{
			name:    "no such publication",
			changes: []Change{publish(DropPublication, schema.Publication{}), publish(AddToPublication, only("u"))},
			wantErr: "there is no publication p",
		},
	}
	for i := range cases {
		cases[i].engine = postgres
		cases[i].given = given
	}
	runCases(t, cases)
}
