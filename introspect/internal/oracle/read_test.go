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

func essence(expression string) string { return ddl.Essence(oracleSQL.Syntax, expression) }

func fromDDL(t *testing.T, script string) *schema.Catalog {
	builder := ddl.NewBuilder(oracleSQL.Syntax, nil, &schema.Catalog{Engine: schema.Oracle})
	if err := builder.Read("script", strings.NewReader(script)); err != nil {
		t.Fatal(err)
	}
	return builder.Catalog()
}

func TestDictionaryAgreesWithDDL(t *testing.T) {
	const on, off = schema.On, schema.Off
	for release, version := range map[int]string{11: "11.2.0.4.0", 23: "23.5.0.24.07"} {
		t.Run(version, func(t *testing.T) {
			script, later, _ := strings.Cut(readFile(t, "../../../fixtures/engines/oracle.sql"), "-- Later releases only.")
			logging := schema.Logging{Archive: on, Force: off, GroupsRead: true,
				Database: schema.Supplemental{Minimal: on, PrimaryKey: off, Unique: off, ForeignKey: on, All: off},
				Schemas:  []schema.SchemaLogging{{Schema: "SHOP", Supplemental: schema.Supplemental{PrimaryKey: on, Unique: on, ForeignKey: off, All: off}}}}
			if release > 11 {
				script, logging.PDB = script+later, schema.Supplemental{Minimal: on, PrimaryKey: on, Unique: off, ForeignKey: off, All: off}
			}
			got := newStandIn(t, release, "READER").read(t)
			want := fromDDL(t, "ALTER SESSION SET CURRENT_SCHEMA = shop;\n"+script)
			dbtest.Agree(t, want, got, essence)
			if got.Version != version || got.Position != "8589935592" || got.Charset != "ZHS16GBK" || got.NationalCharset != "AL16UTF16" ||
				got.ExtendedStrings != (release > 11) || !reflect.DeepEqual(got.Logging, logging) {
				t.Errorf("settings: got %+v", got)
			}
			if space := fmt.Sprint(got.Tablespaces); space != "[{FULL  50 50} {USERS  170 500} {USERS SHOP 70 80}]" {
				t.Errorf("space: got %s", space)
			}
		})
	}
}

func TestRefusedViews(t *testing.T) {
	for login, kinds := range map[string][]schema.GapKind{
		"READER": {schema.LoggingRefused, schema.SpaceRefused, schema.Hidden},
		"SHOP":   {schema.LoggingRefused, schema.SpaceRefused},
	} {
		db := newStandIn(t, 23, login)
		want := db.read(t)
		db.refuse(t)
		got := db.read(t)
		if !slices.EqualFunc(got.Gaps, kinds, func(g schema.Gap, kind schema.GapKind) bool {
			return g.Kind == kind && g.Grant == "GRANT SELECT_CATALOG_ROLE TO "+login
		}) {
			t.Errorf("%s: got gaps %+v", login, got.Gaps)
		}
		if l := got.Logging; l.Archive != "" || l.Database != (schema.Supplemental{}) || len(l.Schemas) != 1 {
			t.Errorf("%s: what was refused must be unknown, got %+v", login, l)
		}
		got.Gaps = nil
		dbtest.Agree(t, want, got, essence)
	}
}

func TestQueryCountIsFixed(t *testing.T) {
	db := newStandIn(t, 23, "READER")
	tables, few := len(db.read(t).Tables), db.queries
	db.Exec(t, `INSERT INTO dictionary.tables (table_name) SELECT 'T' || n FROM generate_series(1, 2000) n;
		INSERT INTO dictionary.tab_cols (table_name, column_name, data_type) SELECT 'T' || n, 'A', 'DATE' FROM generate_series(1, 2000) n`)
	if more := len(db.read(t).Tables); more != tables+2000 || db.queries != 2*few {
		t.Errorf("%d queries for %d tables, %d for %d", few, tables, db.queries-few, more)
	}
}

// TestRealOracle needs the URL of a login that may create tables in its own schema.
func TestRealOracle(t *testing.T) {
	location := os.Getenv("DRIFTCHECK_TEST_ORACLE")
	if location == "" {
		t.Skip("set DRIFTCHECK_TEST_ORACLE to oracle://user:password@host/service")
	}
	address, err := live.ParseAddress(location)
	if err != nil {
		t.Fatal(err)
	}
	connected, err := Connect(t.Context(), address)
	if err != nil {
		t.Fatal(err)
	}
	defer connected.Close()
	const create = `CREATE TABLE driftcheck_test (id INT CONSTRAINT driftcheck_test_pk PRIMARY KEY, name VARCHAR2(20 CHAR) DEFAULT 'x' NOT NULL,
		amount NUMBER(12,2) CONSTRAINT driftcheck_test_ck CHECK (amount > 0), placed TIMESTAMP(3), note CLOB, twice NUMBER AS (amount * 2),
		SUPPLEMENTAL LOG DATA (PRIMARY KEY) COLUMNS)`
	run := func(statement string) {
		if _, err := connected.(server).db.Exec(statement); err != nil {
			t.Fatal(err)
		}
	}
	run(create)
	defer run("DROP TABLE driftcheck_test PURGE")
	got, err := connected.Read(t.Context(), live.Request{Progress: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	got.Gaps, got.Tables = nil, slices.DeleteFunc(got.Tables, func(t *schema.Table) bool { return t.Name != "DRIFTCHECK_TEST" })
	for _, table := range got.Tables {
		table.Schema, table.Tablespaces, table.Unlogged = "", nil, false // the server's defaults decide these
	}
	dbtest.Agree(t, fromDDL(t, create), got, essence)
}

func TestReadsWhenATableChanged(t *testing.T) {
	catalog := newStandIn(t, 11, "SHOP").read(t)
	at := slices.IndexFunc(catalog.Tables, func(table *schema.Table) bool { return table.Name == "CODES" })
	if got := catalog.Tables[at].ChangedAt.Format(time.DateTime); got != "2026-03-01 09:30:00" || !catalog.WallClock {
		t.Errorf("CODES changed at %s", got)
	}
}

func TestDDLDuringTheReadIsNoticed(t *testing.T) {
	s := newStandIn(t, 11, "SHOP")
	alter := func(step string) {
		if step == "SHOP triggers" {
			s.Exec(t, "UPDATE dictionary.objects SET last_ddl_time = last_ddl_time + '1 second'")
		}
	}
	if _, err := s.try(t, live.Request{Progress: alter}); !errors.Is(err, live.ErrChanged) {
		t.Errorf("the first try gives %v", err)
	}
	catalog, err := s.try(t, live.Request{Progress: alter, LastTry: true})
	if err != nil || len(catalog.Tables) != len(s.read(t).Tables)-1 || !slices.ContainsFunc(catalog.Gaps, func(g schema.Gap) bool { return g.Table.Name == "CODES" }) {
		t.Errorf("the last try gives %v and %+v", err, catalog)
	}
}
