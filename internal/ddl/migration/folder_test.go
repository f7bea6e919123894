package migration

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var knownTags = []string{"postgres", "postgresql", "mysql", "mariadb", "sqlite3"}

// layout is a folder, and what listing it gives. Names are separated by blanks.
type layout struct {
	name string
	// runs is in the order of running.
	runs string
	// leftOut must be named in the caveats, unreadable in the gaps, and silent nowhere.
	leftOut    string
	unreadable string
	silent     string
	own        string
	content    map[string]string
}

func (l layout) list(t *testing.T) Listing {
	t.Helper()
	files := fstest.MapFS{}
	for name := range strings.FieldsSeq(l.runs + " " + l.leftOut + " " + l.unreadable + " " + l.silent) {
		files["db/"+name] = &fstest.MapFile{Data: []byte(l.content[name])}
	}
	listing, err := List(files, "db", Tags{Known: knownTags, Own: strings.Fields(l.own)})
	if err != nil {
		t.Fatal(err)
	}
	return listing
}

func checkLayouts(t *testing.T, layouts ...layout) {
	for _, l := range layouts {
		t.Run(l.name, func(t *testing.T) {
			listing := l.list(t)
			expectNames(t, "scripts", listing.Scripts, strings.Fields(l.runs))
			expectNames(t, "files left out", leftOutOf(listing), slices.Sorted(strings.FieldsSeq(l.leftOut)))

			var unreadable []string
			for _, gap := range listing.Gaps {
				unreadable = append(unreadable, gap.Location.File)
			}
			expectNames(t, "gaps", unreadable, strings.Fields(l.unreadable))
		})
	}
}

func leftOutOf(listing Listing) []string {
	var names []string
	for _, caveat := range listing.Caveats {
		if list, isList := strings.CutSuffix(caveat.What, " in db"); isList {
			names = append(names, strings.Split(list, ", ")...)
		}
	}
	slices.Sort(names)
	return names
}

func expectNames(t *testing.T, what string, got, want []string) {
	t.Helper()
	if text := strings.ReplaceAll(strings.Join(got, " "), "db/", ""); text != strings.Join(want, " ") {
		t.Errorf("%s\n got: %s\nwant: %s", what, text, strings.Join(want, " "))
	}
}

func TestFlyway(t *testing.T) {
	checkLayouts(t,
		layout{
			name:    "a description is no direction",
			runs:    "V1__a.sql V2__add_drill_down.sql V3__after_rollback.sql V4__undo.sql V5__x.down.sql",
			leftOut: "U2__add_drill_down.sql",
		},
		layout{name: "versions", runs: "V1__z.sql V1_1__a.sql V1.2__a.sql V1.10__a.sql V002__a.sql V10__a.sql"},
		layout{name: "subfolders", runs: "core/V1__a.sql hotfix/V2__a.sql core/V3__a.sql a/R__views.sql"},
		layout{name: "subfolders that share a version", runs: "a/V1__a.sql a/V2__a.sql b/V1__b.sql"},
		layout{
			name:    "callbacks",
			runs:    "beforeMigrate.sql V1__a.sql R__a.sql afterMigrate__grants.sql",
			leftOut: "afterMigrateError.sql beforeClean.sql",
		},
		layout{name: "a baseline", runs: "B2__all.sql V3__a.sql", leftOut: "B1__all.sql V1__a.sql V2__a.sql"},
		layout{name: "a name that it ignores", runs: "V1__a.sql V2__a.sql", leftOut: "V3_a.sql", silent: "V1__a.sql.conf"},
		layout{name: "Java", runs: "V1__a.sql", unreadable: "V2__widen.java"},
		layout{name: "Java with a stand-in", runs: "V1__a.sql V2__widen.java.ddl V3__a.sql", leftOut: "V2__widen.java"},
		layout{name: "gzip", runs: "V1__a.sql V2__a.sql.gz", leftOut: "V1__a.sql.gz"},
	)
}

func TestNumberedMigrations(t *testing.T) {
	checkLayouts(t,
		layout{name: "golang-migrate", runs: "2_a.up.sql 10_drill_down.up.sql", leftOut: "2_a.down.sql 10_drill_down.down.sql"},
		layout{name: "a release in the description", runs: "0002_1.7.0_schema.up.sql 0010_1.10.0_schema.up.sql 0011_a.up.sql"},
		layout{name: "goose", runs: "00001_a.sql 00003_drill_down.sql", unreadable: "00002_b.go", leftOut: "main.go 00002_b_test.go"},
		layout{
			name:    "dbmate",
			runs:    "migrations/20240101000000_a.sql",
			leftOut: "schema.sql",
			content: map[string]string{"migrations/20240101000000_a.sql": "-- migrate:up"},
		},
		layout{
			name:   "Prisma",
			runs:   "0_init/migration.sql 20240101000000_b/migration.sql 20240102000000_a/migration.sql",
			silent: "migration_lock.toml", leftOut: "20240101000000_b/down.sql",
		},
		layout{
			name:    "diesel",
			runs:    "00000000000000_setup/up.sql 2024-01-02-030405_a/up.sql 20240203040506_b/up.sql 2024-03-01-000000-0000_c/up.sql",
			leftOut: "2024-01-02-030405_a/down.sql", silent: ".keep 20240203040506_b/metadata.toml",
		},
		layout{name: "a folder for the way back", runs: "1_a.sql 2_b.sql", leftOut: "rollback/2_b.sql undo_scripts/1_a.sql"},
		layout{name: "an ending for the way back", runs: "1_a.sql 2_b_up.sql 3_after_rollback.sql", leftOut: "1_a_rollback.sql 2_b_down.sql"},
		layout{name: "other files", runs: "1_a.sql", leftOut: "README.md .2_b.sql 2_b.sql.bak", silent: ".git/a.sql"},
	)
}

func TestSqitch(t *testing.T) {
	const plan = "%project=shop\n\nusers 2024-01-01T00:00:00Z A <a@example.com> # first\n" +
		"rollback [users] 2024-01-02T00:00:00Z A <a@example.com>\n@v1 2024-01-03T00:00:00Z A <a@example.com>\n" +
		"users [users@v1] 2024-01-04T00:00:00Z A <a@example.com>\n"
	content := map[string]string{"sqitch.plan": plan}
	checkLayouts(t,
		layout{
			name:    "the plan's order, with a reworked change",
			runs:    "deploy/users@v1.sql deploy/rollback.sql deploy/users.sql",
			leftOut: "revert/users.sql verify/users.sql deploy/draft.sql",
			silent:  "sqitch.plan sqitch.conf", content: content,
		},
		layout{name: "a missing script", runs: "deploy/users@v1.sql deploy/users.sql", unreadable: "sqitch.plan", content: content},
	)
}

func TestOneFileForEachEngine(t *testing.T) {
	checkLayouts(t,
		layout{
			name: "tags between dots", own: "postgres",
			runs:    "1_a.postgres.up.sql 2_b.up.sql 3_c.postgres.autocommit.up.sql",
			leftOut: "1_a.mysql.up.sql 1_a.up.sql 1_a.postgres.down.sql 2_b.sqlite3.up.sql 3_c.autocommit.up.sql 4_d.mysql.up.sql",
		},
		layout{name: "the family's file", own: "mariadb mysql", runs: "1_a.mariadb.sql 2_b.mysql.sql", leftOut: "1_a.mysql.sql"},
		layout{name: "folders", own: "mysql", runs: "common/V1__a.sql mysql/V2__b.sql", leftOut: "postgresql/V2__b.sql"},
		layout{name: "a word in the name", own: "mysql", runs: "schema-mysql.sql", leftOut: "schema-postgres.sql"},
		layout{name: "a word with no rival", own: "postgres", runs: "1_a.sql 2_import_from_mysql.sql"},
	)
}

func TestExports(t *testing.T) {
	checkLayouts(t,
		layout{
			name: "a folder for each type",
			runs: "Sequences/S.sql Tables/LOAN.sql Tables/LOAN_ROLLBACK.sql Indexes/I.sql " +
				"Constraints/LOAN_NonFK.sql Constraints/BOOK_FK.sql Triggers/A.sql Views/A.sql",
		},
		layout{name: "under each schema", runs: "A/TABLES/T.sql A/CONSTRAINTS/T.sql A/REF_CONSTRAINTS/T.sql B/TABLES/T.sql"},
		layout{name: "a suffix for each type", runs: "z.seq y.tab x.idx w.con v.trg"},
		layout{name: "a file for each type", runs: "types.sql tables.sql indexes.sql constraints.sql foreign_keys.sql"},
	)
}

func TestManyFilesAreNamedByPatterns(t *testing.T) {
	many := func(pattern string) string {
		var names strings.Builder
		for i := range 9 {
			fmt.Fprintf(&names, pattern+" ", i+1)
		}
		return names.String()
	}

	for want, l := range map[string]layout{
		"*.down.* (9 files)":        {runs: many("%d_a.up.sql"), leftOut: many("%d_a.down.sql")},
		"*/down.sql (9 files)":      {runs: many("%d_a/up.sql"), leftOut: many("%d_a/down.sql")},
		"U*__* (9 files)":           {runs: many("V%d__a.sql"), leftOut: many("U%d__a.sql")},
		"*_rollback.* (9 files)":    {runs: many("%d_a.sql"), leftOut: many("%d_a_rollback.sql")},
		"undo/* (9 files)":          {runs: many("%d_a.sql"), leftOut: many("undo/%d_a.sql")},
		"*.png (9 files) README.md": {runs: "1_a.sql", leftOut: many("figure%d.png") + "README.md"},
		// Any pattern for these would match a file that runs.
		many("fix%d.sql"): {runs: many("V%d__a.sql"), leftOut: many("fix%d.sql")},
	} {
		expectNames(t, "files left out", leftOutOf(l.list(t)), strings.Fields(want))
	}
}

func TestLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"db/V1__a.sql", "elsewhere/V2__b.sql"} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"db/linked": "../elsewhere", "db/loop": ".", "db/lost": "../nowhere"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip("this system makes no links:", err)
		}
	}

	listing, err := List(os.DirFS("."), "db", Tags{})
	if err != nil {
		t.Fatal(err)
	}
	expectNames(t, "scripts", listing.Scripts, []string{"V1__a.sql", "linked/V2__b.sql"})
	expectNames(t, "files left out", leftOutOf(listing), []string{"loop"})
	if len(listing.Gaps) != 1 || listing.Gaps[0].Location.File != "db/lost" {
		t.Errorf("want a gap for the link that leads nowhere, got %v", listing.Gaps)
	}
}
