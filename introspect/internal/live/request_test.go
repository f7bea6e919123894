package live

import (
	"errors"
	"slices"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestPick(t *testing.T) {
	existing := []string{"Shop", "shop", "HR"}
	tests := []struct {
		name    string
		request Request
		want    []string
	}{
		{name: "nothing requested", want: []string{"default"}},
		{name: "the exact name wins", request: Request{Schemas: []string{"shop"}}, want: []string{"shop"}},
		{name: "another case", request: Request{Schemas: []string{"hr", "SHOP"}}, want: []string{"HR", "Shop"}},
		{name: "a repeat", request: Request{Schemas: []string{"HR"}, OtherSchemas: []string{"hr"}}, want: []string{"HR"}},
		{name: "an optional one is absent", request: Request{OtherSchemas: []string{"absent"}}, want: []string{"default"}},
	}
	for _, test := range tests {
		if got, err := test.request.Pick(existing, []string{"default"}); err != nil || !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, %v", test.name, got, err)
		}
	}

	if got, err := (Request{Schemas: []string{"absent"}}).Pick(existing, nil); err == nil {
		t.Errorf("a schema that is absent gave %q", got)
	}
}

func TestLikes(t *testing.T) {
	tests := []struct{ globs, want []string }{
		{globs: nil, want: nil},
		{globs: []string{"Ord*", "t?"}, want: []string{"ord%", "t_"}},
		{globs: []string{"shop.orders"}, want: []string{"orders", "shop.orders"}},
		{globs: []string{"a", "Größe"}, want: nil},
		{globs: []string{`a\*`}, want: nil},
		{globs: slices.Repeat([]string{"a"}, maxLikes+1), want: nil},
	}
	for _, test := range tests {
		if got := (Request{Tables: test.globs}).Likes(); !slices.Equal(got, test.want) {
			t.Errorf("%q: got %q, want %q", test.globs, got, test.want)
		}
	}
}

func TestAChangedTableBecomesAGapOnTheLastTry(t *testing.T) {
	stable := &schema.Table{Name: "stable"}
	busy := &schema.Table{Name: "busy"}
	catalog := &schema.Catalog{Tables: []*schema.Table{busy, stable}}
	changed := []*schema.Table{busy}

	if err := (Request{}).Changed(catalog, nil); err != nil {
		t.Errorf("with no change, got %v", err)
	}
	if err := (Request{}).Changed(catalog, changed); !errors.Is(err, ErrChanged) {
		t.Errorf("on the first try, got %v", err)
	}
	if err := (Request{LastTry: true}).Changed(catalog, changed); err != nil {
		t.Fatal(err)
	}

	const reason = "its definition: it changed during the read; try again, or leave it out with --exclude"
	if !slices.Equal(catalog.Tables, []*schema.Table{stable}) || len(catalog.Gaps) != 1 || catalog.Gaps[0].Reason != reason {
		t.Errorf("got %+v", catalog)
	}
}
