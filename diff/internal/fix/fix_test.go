package fix_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/fix"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/match/matchtest"
)

func statements(f *finding.Finding) string {
	var runs []string
	for _, step := range f.Fix {
		runs = append(runs, step.Run)
	}
	return strings.Join(runs, "; ")
}

func firstPair(t *testing.T, source, target string, options fix.Options) (*fix.Writer, *match.Pair) {
	t.Helper()
	c := matchtest.Build(t, source, target, match.Options{})
	return fix.NewWriter(c, options), c.Tables[0].Examine().Pairs[0]
}

func TestOneStatementServesAllWantsOfAColumn(t *testing.T) {
	for _, skipsNull := range []bool{false, true} {
		var narrow, notNull finding.Finding
		w, pair := firstPair(t, "mysql: CREATE TABLE t (n bigint);", "mysql: CREATE TABLE t (n int NOT NULL);",
			fix.Options{Skip: func(f *finding.Finding) bool { return skipsNull && f == &notNull }})
		w.Retype(&narrow, &pair.Columns[0])
		w.AllowNull(&notNull, &pair.Columns[0])
		w.FinishPair()

		wantNarrow := "ALTER TABLE `t` MODIFY COLUMN `n` bigint"
		wantNotNull := wantNarrow
		if skipsNull {
			wantNarrow = "ALTER TABLE `t` MODIFY COLUMN `n` bigint NOT NULL"
			wantNotNull = ""
		}
		if statements(&narrow) != wantNarrow || statements(&notNull) != wantNotNull {
			t.Errorf("skipping %v, the fixes are %q and %q", skipsNull, statements(&narrow), statements(&notNull))
		}
	}
}

func TestNewColumnKeepsOrderAndIsBackfilled(t *testing.T) {
	var f finding.Finding
	w, pair := firstPair(t, "mysql: CREATE TABLE t (a int, b int, c int);", "mysql: CREATE TABLE t (a int, c int);",
		fix.Options{KeepOrder: true})
	w.AddColumn(&f, &pair.Columns[1])
	w.FinishPair()

	if len(f.Fix) != 2 || f.Fix[0].Run != "ALTER TABLE `t` ADD COLUMN `b` int AFTER `a`" || f.Fix[1].Kind != finding.Backfill {
		t.Errorf("the fix is %+v", f.Fix)
	}
}

func TestRetypeUnderAForeignKeyWaitsForItsOtherEnd(t *testing.T) {
	const child = "CREATE TABLE c (p int, CONSTRAINT fk FOREIGN KEY (p) REFERENCES p (id));"
	var f finding.Finding
	w, pair := firstPair(t, "mysql: CREATE TABLE p (id bigint PRIMARY KEY);", "mysql: CREATE TABLE p (id int PRIMARY KEY);"+child,
		fix.Options{})
	w.Retype(&f, &pair.Columns[0])
	w.FinishPair()
	w.Finish()

	runsByItself := func(step finding.Step) bool { return !step.Manual }
	if len(f.Fix) != 3 || slices.ContainsFunc(f.Fix, runsByItself) {
		t.Errorf("the fix is %+v", f.Fix)
	}
}

func TestNewTypeIsTheSmallestThatHolds(t *testing.T) {
	w, pair := firstPair(t, "oracle: CREATE TABLE t (a NUMBER(4), b NUMBER(10), c NUMBER(10,2), d DATE);",
		"postgres: CREATE TABLE t (x int);", fix.Options{})
	for i, want := range []string{"smallint", "bigint", "numeric(10,2)", "timestamp(0)"} {
		if got, note := w.NewType(&pair.Source.Columns[i], false); got.Type != want || note != "" {
			t.Errorf("%s becomes %s (%s), not %s", pair.Source.Columns[i].Type, got.Type, note, want)
		}
	}
}
