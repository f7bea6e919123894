package columnpool

import (
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestOnlyEqualColumnsAreShared(t *testing.T) {
	ctx := Share(t.Context())
	columns := []schema.Column{{Name: "id", Type: "integer"}}

	source := For(ctx).Store(columns)
	target := For(ctx).Store(columns)
	if &source[0] != &target[0] {
		t.Error("equal columns are stored twice")
	}

	columns[0].NotNull = true
	drifted := For(ctx).Store(columns)
	if source[0].NotNull || !drifted[0].NotNull {
		t.Errorf("the source has %v, and the drifted target %v", source, drifted)
	}
}

func TestNothingIsSharedUnasked(t *testing.T) {
	pool := For(t.Context())
	columns := []schema.Column{{Name: "id", Type: "integer"}}

	first := pool.Store(columns)
	pool.Store(columns)[0].Type = "text"
	if first[0].Type != "integer" {
		t.Error("a write to one table has reached another")
	}
}
