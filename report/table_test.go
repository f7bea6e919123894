package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func loadCatalog(t *testing.T, ddl string) *schema.Catalog {
	t.Helper()
	cat, err := introspect.Load(t.Context(), introspect.Source{Location: "postgres:-", Stdin: strings.NewReader(ddl)})
	if err != nil {
		t.Fatal(err)
	}
	return cat
}

func compared(t *testing.T, source, target string) *diff.Report {
	t.Helper()
	r, err := diff.Compare(loadCatalog(t, source), loadCatalog(t, target), diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func written(t *testing.T, r *diff.Report, o Options) string {
	t.Helper()
	var text strings.Builder
	if err := Write(&text, r, o); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// tables makes n tables with these columns after their key.
func tables(n int, columns string) string {
	var ddl strings.Builder
	for i := range n {
		fmt.Fprintf(&ddl, "CREATE TABLE t%d (id int PRIMARY KEY, %s);\n", i, columns)
	}
	return ddl.String()
}

func TestTableFitsAndAlignsChineseText(t *testing.T) {
	r := compared(t, `CREATE TABLE 客户订单明细历史记录表 (id int PRIMARY KEY, 收货地址及联系人备注信息 varchar(90), n bigint)`,
		`CREATE TABLE 客户订单明细历史记录表 (id int PRIMARY KEY, 收货地址及联系人备注信息 varchar(9), n int)`)
	for _, width := range []int{50, 61, 80, 120} {
		widths := map[int]bool{}
		for line := range strings.SplitSeq(written(t, r, Options{Width: width}), "\n") {
			cells := (&runewidth.Condition{}).StringWidth(line)
			if cells > width {
				t.Errorf("%d cells in a terminal of %d: %s", cells, width, line)
			}
			if strings.HasPrefix(line, "|") || strings.HasPrefix(line, "+") {
				widths[cells] = true
			}
		}
		if len(widths) != 1 {
			t.Errorf("at %d the rows have the widths %v", width, widths)
		}
	}
}

func TestRepeatsAreFolded(t *testing.T) {
	r := compared(t, tables(214, "n bigint"), tables(214, "n int"))
	for _, format := range []string{"table", "markdown"} {
		text := written(t, r, Options{Format: format})
		if strings.Count(text, "type-loss") != 1 || !strings.Contains(text, "214 columns") || !strings.Contains(text, "and 209 more") {
			t.Errorf("%s is not folded:\n%s", format, text)
		}
	}
	if text := written(t, r, Options{All: true}); !strings.Contains(text, "t213.n") {
		t.Errorf("--all does not name every column:\n%.2000s", text)
	}
}

func TestWorstComesFirstAndVerdictLast(t *testing.T) {
	text := written(t, compared(t, tables(1, "a bigint, b numeric(9,4), c int"), tables(1, "a int, b numeric(9,2), c int UNIQUE")), Options{})
	rest := text
	for _, next := range []string{"silent", "stops", "warning", "\nFAIL: 2 errors (1 silent), 1 warning", "\nNot checked:"} {
		var found bool
		if _, rest, found = strings.Cut(rest, next); !found {
			t.Fatalf("%q is missing or out of order:\n%s", next, text)
		}
	}
}

func TestOnlyColourSendsEscapes(t *testing.T) {
	r := compared(t, tables(1, "\"\x1b[2J\u202e\" bigint"), tables(1, "a int"))
	for _, format := range Formats() {
		if text := written(t, r, Options{Format: format}); strings.Contains(text, "\x1b") {
			t.Errorf("%s passes an escape to the terminal", format)
		}
	}
	if text := written(t, r, Options{Color: true}); !strings.Contains(text, "\x1b[1;31m") || strings.Contains(text, "\x1b[2J") {
		t.Errorf("wrong escapes in %q", text)
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	r := compared(t, tables(900, "n bigint"), tables(900, "n int"))
	for i := range r.Findings {
		r.Findings[i].RowsAtRisk = new(int64(1)) // so that none is folded
	}
	if text := written(t, r, Options{Format: "markdown"}); len(text) > 65_536 || !strings.Contains(text, "Cut to fit a comment: the last") {
		t.Errorf("%d bytes, ending in %s", len(text), text[len(text)-300:])
	}
}
