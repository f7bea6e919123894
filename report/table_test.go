package report

import (
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"

	"github.com/driftcheck/driftcheck/diff"
)

func TestTableFitsAndAlignsChineseText(t *testing.T) {
	r := compared(t, `CREATE TABLE 客户订单明细历史记录表 (id int PRIMARY KEY, 收货地址及联系人备注信息 varchar(90), n bigint)`,
		`CREATE TABLE 客户订单明细历史记录表 (id int PRIMARY KEY, 收货地址及联系人备注信息 varchar(9), n int)`)
	for _, width := range []int{50, 61, 80, 120} {
		rowWidths := map[int]bool{}
		for line := range strings.SplitSeq(written(t, r, Options{Width: width}), "\n") {
			cells := (&runewidth.Condition{}).StringWidth(line)
			if cells > width {
				t.Errorf("%d cells in a terminal of %d: %s", cells, width, line)
			}
			if strings.HasPrefix(line, "|") || strings.HasPrefix(line, "+") {
				rowWidths[cells] = true
			}
		}
		if len(rowWidths) != 1 {
			t.Errorf("at %d the rows have the widths %v", width, rowWidths)
		}
	}
}

func TestWorstComesFirstAndVerdictLast(t *testing.T) {
	r := compared(t, tables(1, "a bigint, b numeric(9,4), c int"), tables(1, "a int, b numeric(9,2), c int UNIQUE"))
	expectInOrder(t, written(t, r, Options{}), "silent", "stops", "warning", "\nFAIL: 2 errors (1 silent), 1 warning", "\nNot checked:")
}

func TestOnlySentencesAreWrapped(t *testing.T) {
	long := strings.Repeat("word ", 30) + "end"
	for kind, wantWrapped := range map[string]bool{
		diff.StepInstruction: true,
		diff.StepStopWrites:  true,
		diff.StepCommand:     false,
		"":                   false,
	} {
		r := &diff.Report{Steps: []diff.Step{{On: diff.ByOperator, Kind: kind, Run: long}}}
		wrapped := !strings.Contains(written(t, r, Options{}), long)
		if wrapped != wantWrapped {
			t.Errorf("a step of kind %q: wrapped is %t", kind, wrapped)
		}
	}
}
