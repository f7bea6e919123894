package migration

import (
	"slices"
	"testing"
	"testing/fstest"
)

func TestScriptsRunInOrderWithoutTheWayBack(t *testing.T) {
	want := []string{"db/V1__a.sql", "db/V1.1__a.sql", "db/V2__a.DDL", "db/V10__a.sql", "db/R__views.sql"}
	leftOut := []string{"db/U2__a.sql", "db/3_a.down.sql", "db/.V4.sql", "db/.git/a.sql", "db/notes.txt"}
	files := fstest.MapFS{}
	for _, name := range slices.Concat(want, leftOut) {
		files[name] = &fstest.MapFile{}
	}

	got, err := List(files, "db", Tags{})
	if err != nil || !slices.Equal(got.Scripts, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAFolderWithoutScriptsIsAnError(t *testing.T) {
	_, err := List(fstest.MapFS{"db/notes.txt": {}}, "db", Tags{})
	if err == nil || err.Error() != "db holds no .sql or .ddl file that runs; left out as not SQL: notes.txt" {
		t.Errorf("got %v", err)
	}
}

func TestUndoComments(t *testing.T) {
	for _, c := range []struct {
		line         string
		starts, ends bool
	}{
		{"-- +goose Down", true, false},
		{"-- migrate:down transaction:false", true, false},
		{"# --- !Ups", false, true},
		{"-- migrate:downtime", false, false},
		{"-- see +goose Down", false, false},
	} {
		if StartsUndo(c.line) != c.starts || EndsUndo(c.line) != c.ends {
			t.Errorf("%q: starts %v, ends %v", c.line, StartsUndo(c.line), EndsUndo(c.line))
		}
	}
}
