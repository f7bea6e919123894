package pipeline

import (
	"reflect"
	"slices"
	"testing"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

func TestFillDefaultsLeavesOnlyMeaningfulNils(t *testing.T) {
	var stillNil []string
	fields := reflect.ValueOf(*Neutral())
	for i := range fields.NumField() {
		if field := fields.Field(i); field.Kind() == reflect.Func && field.IsNil() {
			stillNil = append(stillNil, fields.Type().Field(i).Name)
		}
	}
	if want := []string{"Convert", "Relog", "HowToLoad", "HowToBackfill"}; !slices.Equal(stillNil, want) {
		t.Errorf("%v are nil, want %v", stillNil, want)
	}
}

func TestFillDefaultsKeepsWhatIsSet(t *testing.T) {
	p := &Pipeline{Handle: func(Event) Verdict { return Verdict{Handling: Carried} }}
	p.FillDefaults()
	if got := p.Handle(Event{}).Handling; got != Carried {
		t.Errorf("got %s", got)
	}
}

func TestNeutralChangesNothing(t *testing.T) {
	neutral := Neutral()
	table := &schema.Table{Name: "t"}

	usual := dialect.Reaction{Code: "1406"}
	if got := neutral.React(dialect.NoColumn, nil, usual); got != usual {
		t.Errorf("the reaction is %+v", got)
	}
	if got := neutral.Logged(table, dialect.Logged{State: "full"}); got.State != "full" || got.Known {
		t.Errorf("logged is %+v", got)
	}
	if route := neutral.Route(table); route.Excluded || route.Omitted("c") || neutral.OwnsTable(table) {
		t.Errorf("something is left out: %+v", route)
	}
	if got := neutral.Handle(Event{Kind: AddColumn}); got.Handling != Ignored {
		t.Errorf("a change is %s", got.Handling)
	}
	if got := neutral.Procedure(nil); len(got.CatchUp) != 1 || len(got.Pause) > 0 {
		t.Errorf("the procedure is %+v", got)
	}
}
