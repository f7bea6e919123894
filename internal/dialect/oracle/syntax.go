package oracle

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// Syntax is Oracle's DDL, as SQL*Plus reads it.
var Syntax = &ddl.Syntax{Client: ddl.SQLPlus, Fold: ddl.UpperCase, Type: parseType, Finish: finish,
	Habits: change.Habits{AdoptsIndexes: true, InvisibleLosesPlace: true}}

func finish(t *schema.Table, c *schema.Column) {
	switch {
	case c == nil:
		// As in a live read, one NOLOGGING partition makes the table so.
		catalog.EachLevel(t.Partitioning, func(level *schema.Partitioning) {
			for i := range level.Partitions {
				t.Unlogged, level.Partitions[i].Unlogged = t.Unlogged || level.Partitions[i].Unlogged, false
			}
		})
	case strings.Contains(c.Default, "ISEQ$$_"): // how Navicat exports an identity column
		c.Default, c.Identity, c.NotNull = "", schema.IdentityByDefault, true
	case c.Default == "''":
		c.Default = ""
	}
}
