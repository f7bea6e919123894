package lake

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/schema"
)

const salesDDL = `CREATE TABLE sales (
	id INT, day DATE, paid DATE, amount INT NOT NULL, weight FLOAT, price DECIMAL(5, 2), PRIMARY KEY (id)
) PARTITIONED BY (day)`

var addRequired = change.AddColumn{Column: schema.Column{NotNull: true}}

func TestIcebergRefuses(t *testing.T) {
	cat := dialecttest.Read(t, Iceberg, salesDDL)
	retype := dialecttest.Retype

	dialecttest.CheckRefusals(t, Iceberg, cat, map[string]dialecttest.Refusal{
		"add a required field":   {Op: addRequired, Reason: "needs a default"},
		"add an optional field":  {Op: change.AddColumn{}},
		"drop the key":           {Op: change.DropColumn{Name: "id"}, Reason: "table's key"},
		"drop another field":     {Op: change.DropColumn{Name: "amount"}},
		"rename the key":         {Op: change.RenameColumn{From: "id", To: "n"}},
		"an optional key":        {Op: change.AlterColumn{Name: "id", NotNull: new(false)}, Reason: "identifier"},
		"another optional field": {Op: change.AlterColumn{Name: "amount", NotNull: new(false)}},
		"a required field":       {Op: change.AlterColumn{Name: "weight", NotNull: new(true)}, Reason: "required"},
		"int to long":            {Op: retype("id", "long")},
		"float to double":        {Op: retype("weight", "double")},
		"more digits":            {Op: retype("price", "decimal(9, 2)")},
		"more decimals":          {Op: retype("price", "decimal(9, 3)"), Reason: "does not promote"},
		"int to decimal":         {Op: retype("amount", "decimal(20, 0)"), Reason: "does not promote"},
		"date to timestamp":      {Op: retype("paid", "timestamp"), Reason: "does not promote"},
	})

	cat.Tables[0].Layout.FormatVersion = 3
	dialecttest.CheckRefusals(t, Iceberg, cat, map[string]dialecttest.Refusal{
		"nor in version 3": {Op: retype("paid", "timestamp"), Reason: "does not promote"},
	})
}

func TestPaimonRefuses(t *testing.T) {
	dialecttest.CheckRefusals(t, Paimon, dialecttest.Read(t, Paimon, salesDDL), map[string]dialecttest.Refusal{
		"add NOT NULL":              {Op: addRequired, Reason: "cannot be NOT NULL"},
		"rename the key":            {Op: change.RenameColumn{From: "id", To: "n"}},
		"rename a partition column": {Op: change.RenameColumn{From: "day", To: "at"}, Reason: "cannot be renamed"},
		"drop a partition column":   {Op: change.DropColumn{Name: "day"}, Reason: "partition key"},
		"widen the key":             {Op: dialecttest.Retype("id", "BIGINT"), Reason: "table's key"},
		"widen another column":      {Op: dialecttest.Retype("amount", "BIGINT")},
		"forbid NULL":               {Op: change.AlterColumn{Name: "weight", NotNull: new(true)}, Reason: "cannot become NOT NULL"},
	})
}
