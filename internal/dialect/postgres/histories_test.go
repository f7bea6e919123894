package postgres_test

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

var sectionHeading = regexp.MustCompile(`(?m)^-- (\S+) --$`)

// readSections gives the text under each heading of a file.
func readSections(t *testing.T, file string) map[string]string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	bodies := sectionHeading.Split(string(text), -1)[1:]
	sections := map[string]string{}
	for i, heading := range sectionHeading.FindAllStringSubmatch(string(text), -1) {
		sections[heading[1]] = bodies[i]
	}
	return sections
}

func TestHistoriesReadAsTheServerRunsThem(t *testing.T) {
	for name, script := range readSections(t, "testdata/histories.txt") {
		t.Run(name, func(t *testing.T) { agreeWithServer(t, script) })
	}
}

func agreeWithServer(t *testing.T, script string) {
	t.Helper()
	database := dbtest.Start(t, schema.Postgres).Create(t, script)
	live, err := introspect.Load(t.Context(), introspect.Source{Location: database.URL()})
	if err != nil {
		t.Fatal(err)
	}
	dbtest.Agree(t, live, readScript(t, script), func(expression string) string {
		return strings.ReplaceAll(ddl.NormalForm(postgres.Syntax, expression), "public . ", "")
	})
}

// readScript reads each file on a connection of its own, and names the default schema as a server does.
func readScript(t *testing.T, files ...string) *schema.Catalog {
	t.Helper()
	builder := ddl.NewBuilder(postgres.Syntax, nil, &schema.Catalog{})
	for _, text := range files {
		name, script, isNamed := strings.Cut(text, ".sql:")
		if !isNamed {
			name = "test"
			script = text
		}
		if err := builder.Read(name+".sql", strings.NewReader(script)); err != nil {
			t.Fatal(err)
		}
	}

	read := builder.Catalog()
	for _, table := range read.Tables {
		table.Schema = cmp.Or(table.Schema, "public")
		for _, key := range table.Constraints {
			if key.References != nil {
				key.References.Table.Schema = cmp.Or(key.References.Table.Schema, "public")
			}
		}
	}
	for _, publication := range read.Publications {
		slices.SortFunc(publication.Tables, func(a, b schema.PublishedTable) int { return cmp.Compare(a.Table.String(), b.Table.String()) })
	}
	return read
}

// describe lists the tables with their columns, a NOT NULL as "!", and then the lines of the gaps.
func describe(read *schema.Catalog) string {
	var words []string
	for _, table := range read.Tables {
		words = append(words, table.ID().String()+":")
		for _, column := range table.Columns {
			if column.NotNull {
				column.Name += "!"
			}
			words = append(words, column.Name)
		}
	}
	for _, gap := range read.Gaps {
		words = append(words, gap.Location.String())
	}
	return strings.Join(words, " ")
}

func TestHistoriesThatOneSessionOfPostgres15CannotShow(t *testing.T) {
	const table = "CREATE TABLE t (a int);\n"
	tests := map[string]struct {
		files []string
		want  string
	}{
		"a database's path holds from the next connection": {
			[]string{"ALTER DATABASE d SET search_path TO s, public;" + table, table + "SET search_path = r; RESET search_path; ALTER TABLE t ADD b int"},
			"public.t: a s.t: a b",
		},
		"a role that the script made does not run it": {[]string{"CREATE ROLE r; ALTER ROLE r SET search_path = s", table}, "public.t: a"},
		"a path ends with its connection":             {[]string{"SET search_path = s; CREATE TEMP TABLE t ()", table + "ALTER TABLE t ADD b int"}, "public.t: a b"},
		"a role's own schema":                         {[]string{"CREATE SCHEMA AUTHORIZATION r; SET ROLE r;" + table + "RESET ROLE;" + table}, "r.t: a public.t: a"},
		"a migration tool opens a transaction":        {[]string{"V1__a.sql: SET LOCAL search_path = s;" + table, table}, "s.t: a public.t: a"},
		"named NOT NULL": {
			[]string{`CREATE TABLE t (a int CONSTRAINT x NOT NULL, b int NOT NULL, c int, d int NOT NULL, CONSTRAINT y NOT NULL c);
				ALTER TABLE t ADD e int CONSTRAINT z NOT NULL; ALTER TABLE t RENAME a TO f;
				ALTER TABLE t DROP CONSTRAINT x, DROP CONSTRAINT t_b_not_null, DROP CONSTRAINT y, DROP CONSTRAINT z`},
			"public.t: f b c d! e",
		},
		"a clean-up before any table": {[]string{"DROP OWNED BY r; DROP EXTENSION IF EXISTS x CASCADE;" + table}, "public.t: a"},
		"what a role owns":            {[]string{table + "DROP OWNED BY r;\nREASSIGN OWNED BY r TO s; DROP OWNED BY r"}, "public.t: a test.sql:2"},
		"an unknown extension":        {[]string{table + "DROP EXTENSION x CASCADE;\nDROP EXTENSION y"}, "public.t: a test.sql:2"},
		"one of two overloads": {
			[]string{"CREATE FUNCTION f(int); CREATE FUNCTION f(text); CREATE TABLE t (a int DEFAULT f(1));\nDROP FUNCTION f(text) CASCADE"},
			"public.t: a test.sql:2",
		},
		"a path that is worked out": {[]string{table + "SELECT set_config('search_path', f(), false)"}, "public.t: a test.sql:2"},
	}
	for name, test := range tests {
		if got := describe(readScript(t, test.files...)); got != test.want {
			t.Errorf("%s\n got: %s\nwant: %s", name, got, test.want)
		}
	}
}

func TestAPublicationOutlastsATableThatWasNotRead(t *testing.T) {
	read := readScript(t, "CREATE TABLE t (a int); CREATE TABLE u OF c; CREATE PUBLICATION p FOR TABLE t, u")
	if len(read.Publications) != 1 || len(read.Publications[0].Tables) != 2 {
		t.Errorf("got %+v", read.Publications)
	}
}
