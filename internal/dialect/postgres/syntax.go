package postgres

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// Syntax is PostgreSQL's DDL, as psql reads it.
var Syntax = &ddl.Syntax{Client: ddl.Psql, Fold: ddl.LowerCase, CutsNamesAt: nameLimit, Type: parseType,
	Habits: change.Habits{DefaultSchema: defaultSchema, PartitionsAreTables: true, NameKey: nameKey}}

// nameKey makes the names that migrations rely on, such as orders_pkey.
func nameKey(t *schema.Table, kind schema.ConstraintKind, columns []string) string {
	suffix := map[schema.ConstraintKind]string{schema.PrimaryKey: "pkey", schema.Unique: "key", schema.ForeignKey: "fkey",
		schema.Check: "check", schema.Exclusion: "excl", "": "idx"}[kind]
	if kind == schema.PrimaryKey || kind == schema.Check && len(columns) > 1 {
		columns = nil
	}
	for n := 0; ; n++ {
		table, middle, end := t.Name, strings.Join(columns, "_"), "_"+suffix+dialect.When(n > 0, fmt.Sprint(n))
		for len(table)+len(middle)+min(len(middle), 1)+len(end) > nameLimit {
			if len(table) > len(middle) {
				table = table[:len(table)-1]
			} else {
				middle = middle[:len(middle)-1]
			}
		}
		name := strings.ToValidUTF8(table+dialect.When(middle != "", "_"+middle)+end, "")
		if !slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool { return k.Name == name }) &&
			!slices.ContainsFunc(t.Indexes, func(x schema.Index) bool { return x.Name == name }) {
			return name
		}
	}
}
