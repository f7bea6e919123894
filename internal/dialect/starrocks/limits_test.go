package starrocks

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/schema"
)

func TestRefuses(t *testing.T) {
	cat := dialecttest.Read(t, StarRocks, `CREATE TABLE t (
		id int, sorted int, amount int, base int, next int AS (base + 1)
	) DUPLICATE KEY (id, sorted) DISTRIBUTED BY HASH (id)`)
	retype := dialecttest.Retype

	dialecttest.CheckRefusals(t, StarRocks, cat, map[string]dialecttest.Refusal{
		"add NOT NULL":            {Op: change.AddColumn{Column: schema.Column{NotNull: true}}, Reason: "needs a default"},
		"add NOT NULL, defaulted": {Op: change.AddColumn{Column: schema.Column{NotNull: true, Default: "'0'"}}},
		"a default partition":     {Op: change.AddPartition{Partition: schema.Partition{Default: true}}, Reason: "each value"},
		"drop the bucket key":     {Op: change.DropColumn{Name: "id"}, Reason: "bucket key"},
		"drop a sort key":         {Op: change.DropColumn{Name: "sorted"}},
		"rename":                  {Op: change.RenameColumn{From: "id", To: "n"}},
		"widen the bucket key":    {Op: retype("id", "bigint"), Reason: "bucket key"},
		"widen a sort key":        {Op: retype("sorted", "bigint")},
		"sort by a double":        {Op: retype("sorted", "double"), Reason: "a key column cannot be double"},
		"narrow":                  {Op: retype("amount", "smallint"), Reason: "from int to smallint"},
		"forbid NULL":             {Op: change.AlterColumn{Name: "amount", NotNull: new(true)}, Reason: "cannot become NOT NULL"},
		"a new default":           {Op: change.AlterColumn{Name: "amount", Default: new("'1'")}, Reason: "default cannot change"},
		"a generated column":      {Op: retype("next", "bigint"), Reason: "the engine fills it"},
		"what it is made from":    {Op: retype("base", "bigint"), Reason: "next is computed from it"},
	})
}

func TestRefusesByTheTablesProperties(t *testing.T) {
	cat := dialecttest.Read(t, Doris, `CREATE TABLE t (day date) PARTITION BY RANGE (day) ()
		PROPERTIES ("light_schema_change" = "false", "dynamic_partition.enable" = "true")`)
	dialecttest.CheckRefusals(t, Doris, cat, map[string]dialecttest.Refusal{
		"rename":          {Op: change.RenameColumn{From: "day", To: "at"}, Reason: "light_schema_change"},
		"add a partition": {Op: change.AddPartition{}, Reason: "dynamic"},
	})
}

func TestConverts(t *testing.T) {
	tests := []struct {
		from, to string
		want     bool
	}{
		{"int", "largeint", true},
		{"int", "double", true},
		{"int", "float", false},
		{"int", "decimal(20,0)", false},
		{"int", "varchar(11)", true},
		{"int", "varchar(10)", false},
		{"decimal(5,2)", "decimal(7,3)", true},
		{"decimal(5,0)", "bigint", false},
		{"float", "double", true},
		{"datetime", "date", true},
		{"date", "varchar(20)", false},
		{"varchar(9)", "json", true},
		{"varchar(9)", "datetime", false},
		{"boolean", "int", false},
	}
	cat := &schema.Catalog{Engine: schema.StarRocks}
	for _, test := range tests {
		if got := converts(cat, test.from, test.to); got != test.want {
			t.Errorf("%s to %s: got %v", test.from, test.to, got)
		}
	}
}
