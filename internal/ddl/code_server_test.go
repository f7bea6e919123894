package ddl_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// codeScript is a script of procedural code. It is followed, or else reported with a reason that holds these words.
type codeScript struct{ name, text, reported string }

var codeHeading = regexp.MustCompile(`(?m)^== ([^:\n]+)(?:: (.+))?\n`)

// codeScripts reads a file of scripts, each under a heading. What comes before the first heading starts each of them.
func codeScripts(t testing.TB, file string) (start string, scripts []codeScript) {
	t.Helper()
	text, err := os.ReadFile("testdata/code/" + file + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	parts := codeHeading.Split(string(text), -1)
	for i, heading := range codeHeading.FindAllStringSubmatch(string(text), -1) {
		scripts = append(scripts, codeScript{name: heading[1], text: parts[0] + parts[i+1], reported: heading[2]})
	}
	return parts[0], scripts
}

func load(t *testing.T, source introspect.Source) *schema.Catalog {
	t.Helper()
	catalog, err := introspect.Load(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func loadText(t *testing.T, engine schema.Engine, text string) *schema.Catalog {
	t.Helper()
	return load(t, introspect.Source{Location: string(engine) + ":-", Stdin: strings.NewReader(text)})
}

// outline lists what the scripts change: tables, columns, keys, indexes, triggers, partitions and labels.
func outline(catalog *schema.Catalog) string {
	var tables []string
	for _, table := range catalog.Tables {
		var columns, others []string
		for _, c := range table.Columns {
			if c.NotNull {
				c.Type += "!"
			}
			columns = append(columns, c.Name+" "+c.Type)
		}
		for _, k := range table.Constraints {
			others = append(others, fmt.Sprint(k.Kind, k.Columns))
		}
		for _, index := range table.Indexes {
			others = append(others, "index "+index.Name)
		}
		for _, trigger := range table.Triggers {
			others = append(others, "trigger "+trigger.Name)
		}
		if table.Partitioning != nil {
			others = append(others, fmt.Sprint("partitions ", len(table.Partitioning.Partitions)))
		}
		slices.Sort(others)
		tables = append(tables, table.Name+"("+strings.Join(append(columns, others...), ", ")+")")
	}
	for _, userType := range catalog.Types {
		tables = append(tables, fmt.Sprint(userType.Name, userType.Labels))
	}
	slices.Sort(tables)
	return strings.Join(tables, " ")
}

func expectReported(t *testing.T, read *schema.Catalog, words string) {
	t.Helper()
	if len(read.Gaps) != 1 || !strings.Contains(read.Gaps[0].Reason, words) {
		t.Errorf("want one gap that says %q, got %v", words, read.Gaps)
	}
}

// A script that is followed reads as the server ran it. One that is reported does change a table there.
func TestCodeIsFollowedOrReported(t *testing.T) {
	files := map[schema.Engine][]string{
		schema.Postgres: {"postgres"},
		schema.MySQL:    {"mysql"},
		schema.MariaDB:  {"mysql", "mariadb"},
	}
	for engine, names := range files {
		t.Run(string(engine), func(t *testing.T) {
			server := dbtest.Start(t, engine)
			for _, file := range names {
				holdToServer(t, server, file)
			}
		})
	}
}

func holdToServer(t *testing.T, server *dbtest.Server, file string) {
	run := func(t *testing.T, text string) string {
		return outline(load(t, introspect.Source{Location: server.Create(t, text).URL()}))
	}
	start, scripts := codeScripts(t, file)
	untouched := run(t, start)

	for _, script := range scripts {
		t.Run(script.name, func(t *testing.T) {
			live := run(t, script.text)
			read := loadText(t, server.Engine, script.text)
			if script.reported != "" {
				expectReported(t, read, script.reported)
				if live == untouched {
					t.Error("the script changes nothing on the server")
				}
			} else if got := outline(read); got != live || len(read.Gaps) > 0 {
				t.Errorf("\n  file: %s\nserver: %s\n  gaps: %v", got, live, read.Gaps)
			}
		})
	}
}
