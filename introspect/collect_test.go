package introspect_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// collect runs the script through the vendor's client, as its first lines say.
func collect(t *testing.T, db dbtest.Database, schemas ...string) string {
	t.Helper()
	script, err := introspect.CollectScript(db.Engine, schemas)
	if err != nil {
		t.Fatal(err)
	}
	client := db.Client()
	if db.Engine == schema.Postgres {
		client = db.Program("psql", "-X", db.URL())
	} else {
		client.Args = append(client.Args, "--xml", "--force", "--column-names")
	}
	client.Stdin = strings.NewReader(script)
	var complaints strings.Builder
	client.Stderr = &complaints
	output, _ := client.Output() // mysql fails on the statements of other releases
	if db.Engine == schema.Postgres && complaints.Len() > 0 {
		t.Errorf("psql says: %.2000s", complaints.String())
	}
	return string(output)
}

// moving matches what changes from one moment to the next on a server that other tests share.
var moving = regexp.MustCompile(`"(free_connections|position|bytes|seconds|session)": *"?[^,"}\n]*"?`)

func steadySnapshot(t *testing.T, catalog *schema.Catalog) string {
	catalog.Name = ""
	catalog.ReadAt = time.Time{}
	catalog.Server.OldestTransaction = nil
	return moving.ReplaceAllString(snapshotOf(t, catalog), "")
}

func TestCollectedOutputEqualsTheLiveReading(t *testing.T) {
	eachServer(t, func(t *testing.T, shared *dbtest.Server) {
		// Other tests make logins and databases, which are part of a reading.
		server := dbtest.Instance(t, shared.Engine, "collect")
		db := server.Create(t, everyFeature(t, server))
		want := strings.Split(steadySnapshot(t, loadFrom(t, db.URL())), "\n")
		output := collect(t, db)
		for form, text := range map[string]string{"as it is": output, "from Windows": strings.ReplaceAll(output, ">\n", ">\r\n")} {
			got := strings.Split(steadySnapshot(t, load(t, onStdin("-", text))), "\n")
			for i := range max(len(want), len(got)) {
				if i >= len(want) || i >= len(got) || want[i] != got[i] {
					t.Fatalf("%s, from line %d:\nwant %.600s\ngot  %.600s", form, i, strings.Join(want[i:], ""), strings.Join(got[i:], ""))
				}
			}
		}
	})
}

func TestCollectedOutputThatIsNotWholeIsRefused(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := server.Create(t, "CREATE TABLE t (id int PRIMARY KEY, n int);")
		output := collect(t, db)
		expectRefused := func(what, text string) {
			t.Helper()
			if _, err := introspect.Load(t.Context(), onStdin("-", text)); err == nil {
				t.Errorf("it is read though %s", what)
			}
		}
		const cuts = 40
		for i := 1; i < cuts; i++ {
			expectRefused("it is cut", output[:len(output)*i/cuts])
		}
		expectRefused("it is wrapped", regexp.MustCompile(`(.{80})`).ReplaceAllString(output, "$1\n"))
		expectRefused("lines are missing", regexp.MustCompile(`(?m)^(dc:row .*|\s*<field name="COLUMN_NAME".*)\n(?i)`).
			ReplaceAllString(strings.ReplaceAll(output, "</row>", ""), ""))
		expectRefused("its schema is not there", collect(t, db, "no_such'schema"))
	})
}
