package mysql

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/schema"
)

func TestRefuses(t *testing.T) {
	cat := dialecttest.Read(t, Dialect, `CREATE TABLE t (
		id int NOT NULL AUTO_INCREMENT, day date, code varchar(10), note varchar(10) DEFAULT 'x', flags bit(8), next int AS (id + 1),
		PRIMARY KEY (id, day), KEY (code)
	) PARTITION BY RANGE COLUMNS (day) (PARTITION p VALUES LESS THAN ('2024-01-01'))`)
	retype := dialecttest.Retype
	unique := func(columns ...string) change.Op {
		return change.AddConstraint{Constraint: schema.Constraint{Kind: schema.Unique, Columns: columns}}
	}
	addDefault := change.AddPartition{Partition: schema.Partition{Name: "rest", Default: true}}

	dialecttest.CheckRefusals(t, Dialect, cat, map[string]dialecttest.Refusal{
		"the longest key":           {Op: retype("code", "varchar(768)")},
		"a longer key":              {Op: retype("code", "varchar(769)"), Reason: "1071"},
		"a LOB in a key":            {Op: retype("code", "text"), Reason: "1170"},
		"a LOB with a default":      {Op: retype("note", "text")},
		"a long row":                {Op: retype("note", "varchar(16000)")},
		"too long a row":            {Op: retype("note", "varchar(16383)"), Reason: "1118"},
		"too long a new column":     {Op: change.AddColumn{Column: schema.Column{Type: "varbinary(65500)"}}, Reason: "1118"},
		"bits as text":              {Op: retype("flags", "varchar(8)"), Reason: "raw bytes"},
		"virtual to stored":         {Op: change.AlterColumn{Name: "next", Generated: new("")}, Reason: "3106"},
		"a wider counter":           {Op: retype("id", "bigint")},
		"a decimal counter":         {Op: retype("id", "decimal(20,0)"), Reason: "AUTO_INCREMENT"},
		"a partition key's clock":   {Op: retype("day", "datetime"), Reason: "1659"},
		"a key with the partition":  {Op: unique("code", "day")},
		"a key across partitions":   {Op: unique("code"), Reason: "1503"},
		"a partition for all other": {Op: addDefault, Reason: "no DEFAULT partition"},
	})

	cat.Version = "5.7.44"
	dialecttest.CheckRefusals(t, Dialect, cat, map[string]dialecttest.Refusal{
		"a LOB with a default": {Op: retype("note", "text"), Reason: "1101"},
	})
	dialecttest.CheckRefusals(t, MariaDB, cat, map[string]dialecttest.Refusal{
		"a LOB with a default":      {Op: retype("note", "text")},
		"a partition for all other": {Op: addDefault},
	})
}

func TestDesign(t *testing.T) {
	const withDefault = "(a int) PARTITION BY LIST (a) (PARTITION p DEFAULT)"
	tests := []struct {
		name       string
		dialect    *dialect.Dialect
		definition string
		types      string
		note       string
	}{
		{"within the limits", Dialect, "(a varchar(768) PRIMARY KEY)", "varchar(768)", ""},
		{"a shared key", Dialect, "(a int, b text, c blob, UNIQUE (a, b, c))", "int varchar(383) varbinary(1532)", "b is in a key"},
		{"a long row", Dialect, "(a varchar(9000), b varchar(9001), c varbinary(60000))", "varchar(9000) text blob", ""},
		{"a default partition", Dialect, withDefault, "int", "not partitioned"},
		{"a default partition in MariaDB", MariaDB, withDefault, "int", ""},
		{
			"a decimal partition key", Dialect,
			"(a decimal(5,2)) PARTITION BY RANGE COLUMNS (a) (PARTITION p VALUES LESS THAN (5))", "decimal(5,2)", "not partitioned",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			cat := dialecttest.Read(t, test.dialect, "CREATE TABLE t "+test.definition)
			table := cat.Tables[0]
			notes := strings.Join(design(test.dialect.On(cat, table)), "; ")

			types := dialect.JoinEach(table.Columns, " ", func(column schema.Column) string { return column.Type })
			if types != test.types {
				t.Errorf("got %s, want %s", types, test.types)
			}
			if (notes == "") != (test.note == "") || !strings.Contains(notes, test.note) {
				t.Errorf("got the notes %q, want %q", notes, test.note)
			}
		})
	}
}
