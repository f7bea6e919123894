package introspect_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// shownTables has text that looks like the client's own: bars, tabs, line breaks and backslashes.
const shownTables = "CREATE TABLE a (id int PRIMARY KEY, v varchar(20) DEFAULT 'x\\\\n | y;' COMMENT 'one\\ntwo\\tthree |'," +
	" e enum('a\\\\b', 'é') NOT NULL, UNIQUE KEY (v));" +
	"CREATE TABLE `b c` (id int PRIMARY KEY) PARTITION BY RANGE (id) (PARTITION p VALUES LESS THAN (9), PARTITION q VALUES LESS THAN (99));" +
	"CREATE TABLE z (id bigint unsigned NOT NULL) COMMENT 'last';"

// printed returns what the engine's client prints for SHOW CREATE TABLE.
func printed(t *testing.T, db dbtest.Database, options string) string {
	t.Helper()
	client := db.Client()
	client.Args = slices.DeleteFunc(client.Args, func(arg string) bool { return arg == "--batch" || arg == "--skip-column-names" })
	client.Args = append(client.Args, strings.Fields(options)...)
	client.Stdin = strings.NewReader("SHOW CREATE TABLE a;\nSHOW CREATE TABLE `b c`;\nSHOW CREATE TABLE z;\n")
	output, err := client.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(output)
}

func TestShowCreateTableReadsAsTheDumpDoes(t *testing.T) {
	for _, engine := range []schema.Engine{schema.MySQL, schema.MariaDB} {
		t.Run(string(engine), func(t *testing.T) {
			db := dbtest.Start(t, engine).Create(t, shownTables)
			stdin := string(engine) + ":-"
			want := load(t, onStdin(stdin, db.Dump(t, "--compact")))

			for _, form := range []string{"--batch", "--batch --raw", "--table", "--vertical", "--silent"} {
				for _, more := range []string{"", "--skip-column-names", "-v", "-vvv"} {
					t.Run(form+" "+more, func(t *testing.T) {
						got := load(t, onStdin(stdin, printed(t, db, form+" "+more)))
						if len(got.Gaps) > 0 {
							t.Error(got.Gaps)
						}
						dbtest.Agree(t, want, got, strings.TrimSpace)
					})
				}
			}
			for _, form := range []string{"--xml", "--html"} {
				expectError(t, loadStdinError(t, stdin, printed(t, db, form)), "without --xml and --html")
			}
		})
	}
}

func TestTheAdviceForAnArchiveGivesAReadableFile(t *testing.T) {
	db := dbtest.Start(t, schema.Postgres).Create(t, "CREATE TABLE t (id int PRIMARY KEY)")
	t.Chdir(t.TempDir())
	db.Dump(t, "-Fc", "-f", "custom")
	db.Dump(t, "-Ft", "-f", "tar")
	db.Dump(t, "-Fd", "-f", "directory")

	for _, archive := range []string{"custom", "tar", "directory"} {
		err := loadError(t.Context(), archive)
		expectError(t, err, "in the "+archive+" format")
		_, command, _ := strings.Cut(err.Error(), "convert it with: ")
		words := strings.Fields(command)
		if output, err := exec.Command(db.Program(words[0]).Path, words[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", command, err, output)
		}
		if got := loadFrom(t, archive+".sql"); len(got.Tables) != 1 || len(got.Gaps) > 0 {
			t.Errorf("%s: got %d tables and the gaps %v", archive, len(got.Tables), got.Gaps)
		}
	}
}

func TestGzipIsReadAloneInAFolderAndIncluded(t *testing.T) {
	db := dbtest.Start(t, schema.Postgres).Create(t, "CREATE TABLE t (id int PRIMARY KEY)")
	t.Chdir(t.TempDir())
	writeFile(t, "m/V2__more.sql", "ALTER TABLE t ADD n bigint;")
	writeFile(t, "main.sql", "\\i m/V1__dump.sql.gz\nALTER TABLE public.t ADD n bigint;")
	db.Dump(t, "-Z6", "-f", "m/V1__dump.sql.gz")

	for location, want := range map[string]string{
		"m/V1__dump.sql.gz": "id integer",
		"m":                 "id integer; n bigint",
		"main.sql":          "id integer; n bigint",
	} {
		got := loadFrom(t, location)
		if len(got.Tables) != 1 || columnsOf(got.Tables[0]) != want {
			t.Errorf("%s: want the columns %s, got %s", location, want, snapshotOf(t, got))
		}
	}
}

func loadStdinError(t *testing.T, location, content string) error {
	_, err := introspect.Load(t.Context(), onStdin(location, content))
	return err
}
