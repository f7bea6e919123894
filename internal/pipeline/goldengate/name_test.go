package goldengate

import (
	"slices"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestNameMatches(t *testing.T) {
	orders := schema.Name{Schema: "SHOP", Name: "ORDERS"}
	tests := []struct {
		written string
		table   schema.Name
		want    bool
	}{
		{written: "shop.orders", table: orders, want: true},
		{written: "pdb.s*.ord?rs", table: orders, want: true},
		{written: "orders", table: orders, want: true},
		{written: "hr.orders", table: orders, want: false},
		{written: "hr.orders", table: schema.Name{Name: "ORDERS"}, want: true},
		{written: `shop."orders"`, table: orders, want: false},
		{written: `shop."a.b%%"`, table: schema.Name{Schema: "SHOP", Name: "a.b%"}, want: true},
	}
	for _, test := range tests {
		if got := parseName(test.written).matches(test.table); got != test.want {
			t.Errorf("%s and %s: got %t", test.written, test.table, got)
		}
	}
}

func TestNameIndexAgreesWithTryingEach(t *testing.T) {
	written := []string{"shop.or*", "*.*", "shop.orders", "hr.orders", `shop."Orders"`, "shop.*s", "shop.o?ders", "shop.orders*", "shop.x"}
	var index nameIndex[string]
	for _, text := range written {
		index.add(parseName(text), text)
	}

	for _, name := range []string{"ORDERS", "Orders", "OR", "X", "ORDERS_2", ""} {
		table := schema.Name{Schema: "SHOP", Name: name}
		want := slices.DeleteFunc(slices.Clone(written), func(text string) bool { return !parseName(text).matches(table) })
		if got := index.matching(table); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestQuoteTable(t *testing.T) {
	tests := []struct {
		folding folding
		name    schema.Name
		want    string
	}{
		{folding: foldsToUpper, name: schema.Name{Schema: "SHOP", Name: "Orders"}, want: `SHOP."Orders"`},
		{folding: keepsCase, name: schema.Name{Schema: "shop", Name: "Orders"}, want: "shop.Orders"},
		{folding: keepsCase, name: schema.Name{Name: "a b"}, want: `"a b"`},
	}
	for _, test := range tests {
		if got := test.folding.quoteTable(test.name); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}
