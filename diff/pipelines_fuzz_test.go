package diff_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func pipelineCatalog(t testing.TB, engine, script string) *schema.Catalog {
	t.Helper()
	catalog, err := introspect.Load(t.Context(), introspect.Source{Location: engine + ":-", Stdin: strings.NewReader(script)})
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func withPipelineFile(name, text string) diff.Options {
	return diff.Options{Pipeline: diff.Pipeline{Inputs: []string{name}, Files: fstest.MapFS{name: {Data: []byte(text)}}}}
}

// fuzzPipelineFile holds that no file panics, and that the password on the line ahead of it is never shown.
func fuzzPipelineFile(f *testing.F, engine, name, passwordLine string, seeds ...string) {
	const password = "tiger-lily-4711"
	catalog := pipelineCatalog(f, engine, "CREATE TABLE shop.t (id int PRIMARY KEY, name varchar(30)); CREATE TABLE shop.u (a int, b varchar(9));")
	head := strings.ReplaceAll(passwordLine, "%", password)
	for _, seed := range seeds {
		if _, err := diff.Compare(catalog, catalog, withPipelineFile(name, head+seed)); err != nil {
			f.Fatalf("a seed is not accepted: %v", err)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		report, err := diff.Compare(catalog, catalog, withPipelineFile(name, head+text))
		shown, _ := json.Marshal(report)
		if output := strings.ToLower(fmt.Sprint(err, string(shown))); strings.Contains(output, password) && !strings.Contains(strings.ToLower(text), password) {
			t.Errorf("the password is shown: %s", output)
		}
	})
}

func FuzzParameterFile(f *testing.F) {
	fuzzPipelineFile(f, "oracle", "p.prm", "USERID ogg, PASSWORD %\n",
		"EXTRACT e\nEXTTRAIL ./a, FORMAT RELEASE 12.1\nDDL &\n INCLUDE MAPPED\nTABLEEXCLUDE p.shop.x?\nSOURCECATALOG p\nTABLE shop.t, COLS (id), WHERE (name = @PRESENT);\nTABLE \"SHOP\".*, KEYCOLS (a);\nPARTITION shop.t.p1;",
		"REPLICAT r\nMACRO #m PARAMS (#a, #b) BEGIN MAP shop.#a, TARGET shop.#a, KEYCOLS (#b); END;\n#m(u, {a, b})\nCOLMATCH NAMES a = b\nREPERROR (1, DISCARD)\nMAP shop.t, TARGET shop.*, COLMAP (USEDEFAULTS, name = @STRCAT (\"NAME\", 'x'));")
}

func FuzzDefinitionsFile(f *testing.F) {
	fuzzPipelineFile(f, "oracle", "shop.def", "* %\n",
		"Definition for table SHOP.T\nColumns: 2\nID 64 50 0 0 0 1 0 50 50 50 0 0 0 0 1 0 1 2\nNAME 64 20 56 0 0 1 0 20 20 0 0 0 0 0 1 0 0 0\nEnd of definition\n")
}

func FuzzTrandataOutput(f *testing.F) {
	fuzzPipelineFile(f, "oracle", "info.txt", "GGSCI (db) 1> dblogin userid ogg, password %\n",
		"Schema level supplemental logging is disabled on schema SHOP.\nColumns supplementally logged for table SHOP.U: A.\nAll columns supplementally logged for table SHOP.T.\n",
		"Schema level supplemental logging is enabled on schema \"SHOP\" for all columns.\nLogging of supplemental redo log data is disabled for table SHOP.T.\n")
}

func FuzzConnectorJSON(f *testing.F) {
	fuzzPipelineFile(f, "mysql", "c.json", `{"database.password": "%", `,
		`"config": {"connector.class": "io.debezium.connector.mysql.MySqlConnector", "table.include.list": "shop\\.(?!x)\\Qt\\E,shop.u", "column.include.list": "shop.t.id", "message.key.columns": "(.*).u:a,b"}}`)
}

func FuzzConnectorText(f *testing.F) {
	fuzzPipelineFile(f, "mysql", "c.conf", "database.password: %\n",
		"connector.class=io.debezium.connector.mysql.MySqlConnector\ntable.exclude.list=shop\\\\.t,\\\n shop.x\ntransforms=a\n",
		"spec:\n  class: io.debezium.connector.mysql.MySqlConnector\n  config:\n    a: &a shop.t\n    table.include.list: *a\n---\nkind: Secret\n")
}

func FuzzFlinkPipeline(f *testing.F) {
	fuzzPipelineFile(f, "mysql", "p.yaml", "source:\n  password: %\n",
		"  type: mysql\n  tables: shop.\\.*\nsink: {type: starrocks}\nroute: [{source-table: '(\\.*).(t|u)', sink-table: shop.$2}]\n"+
			"transform: [{source-table: shop.t, projection: '\\*, UPPER(name) AS n', primary-keys: id, filter: id > 0}]\n")
}

func TestManyMapsStayLinear(t *testing.T) {
	for _, line := range []string{"MAP shop.t%d_x, TARGET shop.t%[1]d_x;\n", "MAP shop.t%d_*, TARGET shop.*;\nPARTITION shop.t%[1]d_x.*;\n"} {
		timed := func(tables int) time.Duration {
			var script, file strings.Builder
			for i := range tables {
				fmt.Fprintf(&script, "CREATE TABLE shop.t%d_x (id int PRIMARY KEY);\n", i)
				fmt.Fprintf(&file, line, i)
			}
			catalog, best := pipelineCatalog(t, "oracle", script.String()), time.Hour
			for range 3 {
				start := time.Now()
				report, err := diff.Compare(catalog, catalog, withPipelineFile("r.prm", "REPLICAT r\n"+file.String()))
				if err != nil || len(report.Findings) > 0 || len(report.Routes) != tables {
					t.Fatalf("%d tables are not all mapped: %v", tables, err)
				}
				best = min(best, time.Since(start))
			}
			return best
		}
		// Ten times the tables would take a hundred times as long if each tried every line.
		small, large := timed(1000), timed(10000)
		if t.Logf("1,000 tables: %s; 10,000: %s", small, large); large > 50*small && large > 2*time.Second {
			t.Errorf("%q does not scale", line)
		}
	}
}
