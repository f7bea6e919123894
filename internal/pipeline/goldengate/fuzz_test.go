package goldengate_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
)

const password = "tiger-lily-4711"

// fuzzFile holds that no file panics, and that the password in the line ahead of it is never shown.
func fuzzFile(f *testing.F, name, passwordLine string, seeds ...string) {
	const script = "CREATE TABLE shop.t (id int PRIMARY KEY, name varchar(30)); CREATE TABLE shop.u (a int, b varchar(9));"
	catalog, err := introspect.Load(f.Context(), introspect.Source{Location: "oracle:-", Stdin: strings.NewReader(script)})
	if err != nil {
		f.Fatal(err)
	}
	compare := func(text string) (*diff.Report, error) {
		files := fstest.MapFS{name: {Data: []byte(passwordLine + "\n" + text)}}
		return diff.Compare(catalog, catalog, diff.Options{Pipeline: diff.Pipeline{Inputs: []string{name}, Files: files}})
	}

	for _, seed := range seeds {
		if _, err := compare(seed); err != nil {
			f.Fatalf("a seed is not accepted: %v", err)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		report, refusal := compare(text)
		encoded, err := json.Marshal(report)
		if err != nil {
			t.Fatal(err)
		}

		output := strings.ToLower(fmt.Sprint(refusal, string(encoded)))
		if strings.Contains(output, password) && !strings.Contains(strings.ToLower(text), password) {
			t.Errorf("the password is shown: %s", output)
		}
	})
}

func FuzzParameterFile(f *testing.F) {
	const extract = `EXTRACT e
EXTTRAIL ./a, FORMAT RELEASE 12.1
DDL &
 INCLUDE MAPPED
TABLEEXCLUDE p.shop.x?
SOURCECATALOG p
TABLE shop.t, COLS (id), WHERE (name = @PRESENT);
TABLE "SHOP".*, KEYCOLS (a);
PARTITION shop.t.p1;`
	const replicat = `REPLICAT r
MACRO #m PARAMS (#a, #b) BEGIN MAP shop.#a, TARGET shop.#a, KEYCOLS (#b); END;
#m(u, {a, b})
COLMATCH NAMES a = b
REPERROR (1, DISCARD)
MAP shop.t, TARGET shop.*, COLMAP (USEDEFAULTS, name = @STRCAT ("NAME", 'x'));`
	fuzzFile(f, "p.prm", "USERID ogg, PASSWORD "+password, extract, replicat)
}

func FuzzDefinitionsFile(f *testing.F) {
	fuzzFile(f, "shop.def", "* "+password, `Definition for table SHOP.T
Columns: 2
ID 64 50 0 0 0 1 0 50 50 50 0 0 0 0 1 0 1 2
NAME 64 20 56 0 0 1 0 20 20 0 0 0 0 0 1 0 0 0
End of definition
`)
}

func FuzzTrandataOutput(f *testing.F) {
	const tableLevel = `Schema level supplemental logging is disabled on schema SHOP.
Columns supplementally logged for table SHOP.U: A.
All columns supplementally logged for table SHOP.T.
`
	const schemaLevel = `Schema level supplemental logging is enabled on schema "SHOP" for all columns.
Logging of supplemental redo log data is disabled for table SHOP.T.
`
	fuzzFile(f, "info.txt", "GGSCI (db) 1> dblogin userid ogg, password "+password, tableLevel, schemaLevel)
}
