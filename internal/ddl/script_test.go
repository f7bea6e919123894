package ddl_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/ddl/ddltest"
	"github.com/driftcheck/driftcheck/schema"
)

func TestBuilderFollowsIncludesAndRecordsGaps(t *testing.T) {
	files := fstest.MapFS{
		"db/main.sql": {Data: []byte("\\i t\n\\i gone.sql\nALTER TABLE t ADD b int;\nCREATE TABLE u (a);\nALTER TABLE u ADD b int;")},
		"db/t.sql":    {Data: []byte("CREATE TABLE t (a int);\n\\i main.sql")},
	}
	builder := ddl.NewBuilder(standard, files, &schema.Catalog{})
	if err := builder.ReadFile("db/main.sql"); err != nil {
		t.Fatal(err)
	}

	built := builder.Catalog()
	ddltest.Expect(t, built.Tables, "[{Name:t Columns:[{Name:a Type:int} {Name:b Type:int}]}]")
	ddltest.Expect(t, built.Gaps, "[{Kind:unreadable Reason:it runs gone.sql, which was not found and may hold any DDL; "+
		"put the file there, or give its path from this script's folder} {Kind:unreadable Table:u Reason:column a has no type}]")
}

func TestScriptKeepsTextOnRequest(t *testing.T) {
	var got change.Statement
	script := ddl.Script{Syntax: standard, KeepText: true, Each: func(s change.Statement) error {
		got = s
		return nil
	}}
	if err := script.Read("f", strings.NewReader("ALTER TABLE IF EXISTS s.t ADD (  -- why\n\ta int\n);")); err != nil {
		t.Fatal(err)
	}

	const actions = "ADD (\n  a int\n)"
	if got.Text != "ALTER TABLE IF EXISTS s.t "+actions || got.Actions != actions || !got.IfExists {
		t.Errorf("got %+v", got)
	}
}

func TestScriptDropsAStatementThatAFailureCutShort(t *testing.T) {
	broken := errors.New("broken")
	script := ddl.Script{Syntax: standard, Each: func(s change.Statement) error {
		t.Errorf("got %+v", s)
		return nil
	}}
	err := script.Read("f", io.MultiReader(strings.NewReader("DROP TABLE orders"), iotest.ErrReader(broken)))
	if !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkRead(b *testing.B) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "CREATE TABLE t%d (\n  id bigint NOT NULL,\n", i)
		for j := range 20 {
			fmt.Fprintf(&text, "  c%d varchar(%d) DEFAULT 'x',\n", j, j+10)
		}
		fmt.Fprintf(&text, "  PRIMARY KEY (id)\n);\nINSERT INTO t%d VALUES (1, 'a row');\n", i)
	}

	b.ReportAllocs()
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		if err := ddl.NewBuilder(standard, nil, &schema.Catalog{}).Read("f", strings.NewReader(text.String())); err != nil {
			b.Fatal(err)
		}
	}
}
