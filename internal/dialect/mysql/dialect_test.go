package mysql

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

func TestMigrationTables(t *testing.T) {
	exists := func(table string) bool { return table == "orders" }
	cutShort := "_" + strings.Repeat("x", 59) + "_new"
	for table, want := range map[string]bool{
		"_anything_gho":              true,
		"#sql-1a_2":                  true,
		"__orders_new":               true,
		"_orders_20240102030405_del": true,
		cutShort:                     true,
		"_archive_old":               false,
		"orders_old":                 false,
		"":                           false,
	} {
		if got := Dialect.IsInternalTable(table, exists); got != want {
			t.Errorf("%q: got %v", table, got)
		}
	}
}

func TestReact(t *testing.T) {
	for fault, code := range map[dialect.Fault]string{dialect.TooLong: "MySQL 1406", dialect.Duplicate: "MySQL 1062"} {
		if got := Dialect.React(fault, value.Domain{}); got != (dialect.Reaction{Code: code}) {
			t.Errorf("got %+v, want %s", got, code)
		}
	}
}
