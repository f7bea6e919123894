package pipeline

import (
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestTables(t *testing.T) {
	partitioning := &schema.Partitioning{Partitions: []schema.Partition{{Name: "orders_2026"}}}
	qualified := TablesOf(&schema.Catalog{
		Tables: []*schema.Table{{Schema: "Shop", Name: "Orders", Partitioning: partitioning}},
		Gaps:   []schema.Gap{{Table: schema.Name{Schema: "shop", Name: "unread"}}},
	})
	unqualified := TablesOf(&schema.Catalog{Tables: []*schema.Table{{Name: "orders"}}})

	tests := []struct {
		tables     Tables
		name       schema.Name
		has, lacks bool
	}{
		{tables: qualified, name: schema.Name{Schema: "SHOP", Name: "orders"}, has: true},
		{tables: qualified, name: schema.Name{Schema: "shop", Name: "orders_2026"}, has: true},
		{tables: qualified, name: schema.Name{Schema: "shop", Name: "unread"}, has: true},
		{tables: qualified, name: schema.Name{Schema: "shop", Name: "gone"}, lacks: true},
		{tables: qualified, name: schema.Name{Schema: "not_read", Name: "gone"}},
		{tables: qualified, name: schema.Name{Name: "orders"}},
		{tables: qualified, name: schema.Name{Name: "gone"}, lacks: true},
		{tables: unqualified, name: schema.Name{Schema: "any", Name: "orders"}},
		{tables: unqualified, name: schema.Name{Schema: "any", Name: "gone"}, lacks: true},
	}
	for _, test := range tests {
		has := test.tables.Has(test.name)
		lacks := test.tables.Lacks(test.name)
		if has != test.has || lacks != test.lacks {
			t.Errorf("%s: has is %t, and lacks %t", test.name, has, lacks)
		}
	}
}
