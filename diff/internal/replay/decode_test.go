package replay

import (
	"testing"

	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/match/matchtest"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

func TestDecode(t *testing.T) {
	tests := []struct{ engine, old, today, want string }{
		{"mysql", "a int, b int", "a int, b int", ""},
		{"mysql", "a int, b int", "a int, c int, b int", "error shifted"},
		{"mysql", "a int, b int", "a int, b int, c int", "error column-count"},
		{"mysql", "a int, b int", "a int, c int", "warning replaced"},
		{"mysql", "a int", "a bigint", "info widened"},
		{"mysql", "a int unsigned", "a bigint", "error retyped"},
		{"mysql", "a enum('x','y')", "a enum('y','x')", "error retyped"},
		{"postgres", "a int, b int", "a int, c int, b int", "info named"},
		{"postgres", "a int, b int", "a int", "warning named"},
	}
	for _, test := range tests {
		old := matchtest.Catalog(t, test.engine+": CREATE TABLE t ("+test.old+");")
		today := matchtest.Catalog(t, test.engine+": CREATE TABLE t ("+test.today+");")
		side, err := match.NewSide(today, pipeline.OnSource)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		if f := decode(side, old.Tables[0], today.Tables[0], nil); f != nil {
			got = string(f.Severity) + " " + f.Variant
		}
		if got != test.want {
			t.Errorf("%s (%s) read as (%s): got %q, want %q", test.engine, test.old, test.today, got, test.want)
		}
	}
}
