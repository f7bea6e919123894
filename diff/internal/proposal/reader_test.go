package proposal

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/dialect/oracle"
	"github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/schema"
)

func newReader(engine *dialect.Dialect, stdin string) *Reader {
	return &Reader{Dialect: engine, Catalog: &schema.Catalog{}, Stdin: strings.NewReader(stdin)}
}

func mustRead(t *testing.T, engine *dialect.Dialect, text string) *Reader {
	t.Helper()
	reader := newReader(engine, text)
	if err := reader.Read([]string{"-"}); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return reader
}

func traits(statement *Statement) string {
	var words []string
	if statement.IsDDL() {
		words = append(words, "ddl")
	}
	if statement.ChangesRows() {
		words = append(words, "rows")
	}
	if statement.OnlySession() {
		words = append(words, "session")
	}
	if statement.Manual {
		words = append(words, "manual")
	}
	return strings.Join(words, " ")
}

func TestKindsOfStatement(t *testing.T) {
	tests := []struct {
		engine     *dialect.Dialect
		text, want string
	}{
		{mysql.Dialect, "ALTER TABLE t ADD password text;", "ddl"},
		{mysql.Dialect, "TRUNCATE t;", "ddl"},
		{mysql.Dialect, "update t set a = 1;", "rows"},
		{mysql.Dialect, "SET NAMES 'utf8';", "session"},
		{mysql.Dialect, "SET global_limit = 1;", "session"},
		{mysql.Dialect, "SET @@global.read_only = 1;", ""},
		{mysql.Dialect, "SET PERSIST_ONLY back_log = 9;", ""},
		{mysql.Dialect, "SET @token = 1;", "manual"},
		{postgres.Dialect, "BEGIN; COMMIT;", "session"},
		{postgres.Dialect, `SET "role" = admin;`, ""},
		{postgres.Dialect, "SELECT setval('s', 1);", ""},
		{oracle.Dialect, "BEGIN UPDATE t SET a = 1; END;\n/\n", "rows manual"},
	}
	for _, test := range tests {
		statement := mustRead(t, test.engine, test.text).Statements[0]
		if got := traits(statement); got != test.want {
			t.Errorf("%s: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestLoggingIsFollowed(t *testing.T) {
	tests := []struct {
		setting string
		off     bool
	}{
		{"SET sql_log_bin = 0", true},
		{"SET @@SESSION.SQL_LOG_BIN := 'off'", true},
		{"SET autocommit = 1, sql_log_bin=FALSE", true},
		{"SET @prepared = 'SET sql_log_bin = 0'", true},
		{"SET @old = @@sql_log_bin", false},
		{"UPDATE settings SET sql_log_bin = 0", false},
		{"SET sql_log_bin = 0; SET sql_log_bin = 1", false},
		{"SET sql_log_bin = 0; SET NAMES utf8", true},
	}
	for _, test := range tests {
		statements := mustRead(t, mysql.Dialect, test.setting+"; DROP TABLE t;").Statements
		if got := statements[len(statements)-1].Unlogged; got != test.off {
			t.Errorf("after %s, Unlogged is %v", test.setting, got)
		}
	}
}

func TestSecretsAreWithheld(t *testing.T) {
	for _, text := range []string{
		"CREATE USER app IDENTIFIED BY 'hunter2';",
		"CREATE TABLE t (a int) COMMENT 'mysql://app:hunter2@db/shop';",
	} {
		statement := mustRead(t, mysql.Dialect, text).Statements[0]
		if strings.Contains(statement.Text, "hunter2") || !statement.Manual {
			t.Errorf("it is shown as %q, and Manual is %v", statement.Text, statement.Manual)
		}
	}
}

func TestFolders(t *testing.T) {
	const request = `{"table_name": "t", "columns": [{"name": "a", "type": "int"}]}`
	files := fstest.MapFS{
		"both/1.sql":          {Data: []byte("ALTER TABLE t ADD b int;")},
		"both/2.json":         {Data: []byte(request)},
		"both/package.json":   {Data: []byte(`{"name": "app"}`)},
		"both/.old/0.json":    {Data: []byte(request)},
		"requests/table.json": {Data: []byte(request)},
	}
	reader := &Reader{Dialect: postgres.Dialect, Catalog: &schema.Catalog{}, Files: files}
	if err := reader.Read([]string{"both", "requests"}); err != nil {
		t.Fatal(err)
	}

	var got []string
	for _, statement := range reader.Statements {
		got = append(got, statement.Location.File)
	}
	if want := []string{"both/2.json", "both/1.sql", "requests/table.json"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyWhatTheClientSendsIsPlanned(t *testing.T) {
	reader := mustRead(t, postgres.Dialect, `\set t a
		\if false
		DROP TABLE b;
		\endif
		BEGIN; DROP TABLE :t; COMMIT;
		\q
		DROP TABLE c;`)

	var got []string
	for _, statement := range reader.Statements {
		got = append(got, statement.Text)
	}
	if want := []string{"BEGIN", "DROP TABLE a", "COMMIT"}; !slices.Equal(got, want) || len(reader.Caveats) != 1 {
		t.Errorf("got %q and the caveats %v, want %q and one", got, reader.Caveats, want)
	}
}

func TestVersionedCommentsFollowTheServer(t *testing.T) {
	for version, want := range map[string]int{"8.4.2": 1, "9.1.0": 2} {
		reader := newReader(mysql.Dialect, "DROP TABLE a; /*!90000 DROP TABLE b */;")
		reader.Catalog.Version = version
		if err := reader.Read([]string{"-"}); err != nil || len(reader.Statements) != want {
			t.Errorf("%s: got %d statements and %v, want %d", version, len(reader.Statements), err, want)
		}
	}
}

func TestScriptsThatAreRefused(t *testing.T) {
	tests := []struct{ text, want string }{
		{"-- nothing", "- holds no statement; give the change as PostgreSQL DDL"},
		{"\nALTER TABLE t ADD;", "stdin:2: "},
		{`\i other.sql`, "stdin:1: it runs other.sql, which was not found"},
		{"BEGIN;\nALTER TABLE t ADD b int;", "stdin:1: a transaction starts here and is never committed"},
		{"BEGIN; ALTER TABLE t ADD b int;\nROLLBACK;", "stdin:2: it rolls back DDL"},
		{"\\if :x\nDROP TABLE t;\n\\endif", "stdin:2: whether this DDL runs depends"},
	}
	for _, test := range tests {
		err := newReader(postgres.Dialect, test.text).Read([]string{"-"})
		if err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.text, err, test.want)
		}
	}
}
