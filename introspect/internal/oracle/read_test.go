package oracle

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

func normalForm(expression string) string {
	return ddl.NormalForm(oracleDialect.Syntax, expression)
}

func fromDDL(t *testing.T, script string) *schema.Catalog {
	t.Helper()
	builder := ddl.NewBuilder(oracleDialect.Syntax, nil, &schema.Catalog{Engine: schema.Oracle})
	if err := builder.Read("script", strings.NewReader(script)); err != nil {
		t.Fatal(err)
	}
	return builder.Catalog()
}

func TestDictionaryAgreesWithDDL(t *testing.T) {
	const on, off = schema.On, schema.Off
	tests := []struct {
		release         int
		version         string
		extendedStrings bool
		pdbLogging      schema.Supplemental
	}{
		{release: oldestRelease, version: "11.2.0.4.0"},
		{
			release:         newestRelease,
			version:         "23.5.0.24.07",
			extendedStrings: true,
			pdbLogging:      schema.Supplemental{Minimal: on, PrimaryKey: on, Unique: off, ForeignKey: off, All: off},
		},
	}
	for _, test := range tests {
		t.Run(test.version, func(t *testing.T) {
			got := newStandIn(t, test.release, "READER").read(t)

			script := readScript(t, "../../../fixtures/engines/oracle.sql", test.release)
			dbtest.Agree(t, fromDDL(t, "ALTER SESSION SET CURRENT_SCHEMA = shop;\n"+script), got, normalForm)

			if got.Version != test.version || got.Position != "8589935592" {
				t.Errorf("got version %s at SCN %s", got.Version, got.Position)
			}
			if got.Charset != "ZHS16GBK" || got.NationalCharset != "AL16UTF16" || got.ExtendedStrings != test.extendedStrings {
				t.Errorf("got %s and %s, and extended strings are %t", got.Charset, got.NationalCharset, got.ExtendedStrings)
			}
			if space := fmt.Sprint(got.Tablespaces); space != "[{FULL  50 50} {USERS  170 500} {USERS SHOP 70 80}]" {
				t.Errorf("got the tablespaces %s", space)
			}

			schemaLevel := schema.Supplemental{PrimaryKey: on, Unique: on, ForeignKey: off, All: off}
			wantLogging := schema.Logging{
				Archive:    on,
				Force:      off,
				GroupsRead: true,
				Database:   schema.Supplemental{Minimal: on, PrimaryKey: off, Unique: off, ForeignKey: on, All: off},
				PDB:        test.pdbLogging,
				Schemas:    []schema.SchemaLogging{{Schema: "SHOP", Supplemental: schemaLevel}},
			}
			if !reflect.DeepEqual(got.Logging, wantLogging) {
				t.Errorf("got the logging %+v", got.Logging)
			}
		})
	}
}

func TestRefusedViews(t *testing.T) {
	logging := schema.Gap{Kind: schema.LoggingRefused, Object: "V$DATABASE"}
	space := schema.Gap{Kind: schema.SpaceRefused, Object: "DBA_DATA_FILES"}
	hidden := schema.Gap{Kind: schema.Hidden, Object: "DBA_TABLES"}
	for user, wantGaps := range map[string][]schema.Gap{"READER": {logging, space, hidden}, "SHOP": {logging, space}} {
		t.Run(user, func(t *testing.T) {
			db := newStandIn(t, newestRelease, user)
			withRole := db.read(t)
			db.revokeCatalogRole(t)
			got := db.read(t)

			sameGap := func(gap, want schema.Gap) bool {
				return gap.Kind == want.Kind && gap.Object == want.Object && gap.Grant == "GRANT SELECT_CATALOG_ROLE TO "+user
			}
			if !slices.EqualFunc(got.Gaps, wantGaps, sameGap) {
				t.Errorf("got the gaps %+v", got.Gaps)
			}
			if got.Logging.Archive != "" || got.Logging.Database != (schema.Supplemental{}) || len(got.Logging.Schemas) != 1 {
				t.Errorf("what was refused must be unknown, got %+v", got.Logging)
			}

			got.Gaps = nil
			dbtest.Agree(t, withRole, got, normalForm)
		})
	}
}

func TestQueryCountIsFixed(t *testing.T) {
	// One for each file that this release needs without a cutover, a second for the DDL times,
	// and one for each view that is asked for its columns.
	const wantQueries = 50 + 1 + 4
	const addedTables = 2000

	db := newStandIn(t, newestRelease, "READER")
	few := len(db.read(t).Tables)
	if db.queryCount != wantQueries {
		t.Errorf("%d queries for %d tables", db.queryCount, few)
	}

	db.queryCount = 0
	db.database.Exec(t, fmt.Sprintf(`INSERT INTO dictionary.tables (table_name) SELECT 'T' || n FROM generate_series(1, %d) n;
		INSERT INTO dictionary.tab_cols (table_name, column_name, data_type) SELECT 'T' || n, 'A', 'DATE' FROM generate_series(1, %[1]d) n`, addedTables))
	many := len(db.read(t).Tables)
	if many != few+addedTables || db.queryCount != wantQueries {
		t.Errorf("%d queries for %d tables", db.queryCount, many)
	}
}

func TestReadsWhenATableChanged(t *testing.T) {
	catalog := newStandIn(t, oldestRelease, "SHOP").read(t)

	i := slices.IndexFunc(catalog.Tables, func(table *schema.Table) bool { return table.Name == "CODES" })
	if got := catalog.Tables[i].ChangedAt.Format(time.DateTime); got != "2026-03-01 09:30:00" || !catalog.WallClock {
		t.Errorf("CODES changed at %s", got)
	}
}

func TestDDLDuringTheReadIsNoticed(t *testing.T) {
	db := newStandIn(t, oldestRelease, "SHOP")
	alterMidway := func(step string) {
		if step == "SHOP triggers" {
			db.database.Exec(t, "UPDATE dictionary.objects SET last_ddl_time = last_ddl_time + '1 second'")
		}
	}
	if _, err := db.tryRead(t, live.Request{Progress: alterMidway}); !errors.Is(err, live.ErrChanged) {
		t.Errorf("the first try gives %v", err)
	}

	catalog, err := db.tryRead(t, live.Request{Progress: alterMidway, LastTry: true})
	if err != nil {
		t.Fatal(err)
	}
	hasGap := slices.ContainsFunc(catalog.Gaps, func(gap schema.Gap) bool { return gap.Table.Name == "CODES" })
	if !hasGap || len(catalog.Tables) != len(db.read(t).Tables)-1 {
		t.Errorf("the last try gives %+v", catalog)
	}
}

// TestRealOracle needs the URL of a login that may create tables in its own schema.
func TestRealOracle(t *testing.T) {
	const create = `CREATE TABLE driftcheck_test (
		id INT CONSTRAINT driftcheck_test_pk PRIMARY KEY,
		name VARCHAR2(20 CHAR) DEFAULT 'x' NOT NULL,
		amount NUMBER(12,2) CONSTRAINT driftcheck_test_ck CHECK (amount > 0),
		placed TIMESTAMP(3),
		note CLOB,
		twice NUMBER AS (amount * 2),
		SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS)`

	location := os.Getenv("DRIFTCHECK_TEST_ORACLE")
	if location == "" {
		t.Skip("set DRIFTCHECK_TEST_ORACLE to oracle://user:password@host/service")
	}
	connected, err := Connect(t.Context(), parseAddress(t, location))
	if err != nil {
		t.Fatal(err)
	}
	defer connected.Close()

	run := func(statement string) {
		if _, err := connected.(*server).db.Exec(statement); err != nil {
			t.Fatal(err)
		}
	}
	run(create)
	defer run("DROP TABLE driftcheck_test PURGE")

	got, err := connected.Read(t.Context(), live.Request{Progress: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	got.Gaps = nil
	got.Tables = slices.DeleteFunc(got.Tables, func(table *schema.Table) bool { return table.Name != "DRIFTCHECK_TEST" })
	// The server's defaults decide these.
	for _, table := range got.Tables {
		table.Schema = ""
		table.Tablespaces = nil
		table.Unlogged = false
	}
	dbtest.Agree(t, fromDDL(t, create), got, normalForm)
}
