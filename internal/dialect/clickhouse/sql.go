package clickhouse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

func render(w dialect.Writer, op change.Op) []dialect.Statement {
	switch op := op.(type) {
	case change.CreateTable:
		w.Table = op.Table
		return []dialect.Statement{createTable(w)}
	case change.RenameTable:
		to := w.Sibling(op.To.Name)
		sql := "RENAME TABLE " + w.Name() + " TO " + w.Qualified(to)
		return []dialect.Statement{w.Statement("", sql, change.RenameTable{To: to})}
	case change.AddColumn:
		return addColumn(w, op)
	case change.DropColumn:
		return alterEverywhere(w, dialect.Destroys, "DROP COLUMN "+quote(op.Name), change.DropColumn{Name: op.Name})
	case change.RenameColumn:
		return alterEverywhere(w, "", "RENAME COLUMN "+quote(op.From)+" TO "+quote(op.To), op)
	case change.AlterColumn:
		return modifyColumn(w, op)
	case change.AddIndex, change.AddConstraint, change.DropKey, change.DropPartition:
		return []dialect.Statement{} // not nil, which would ask for the standard form
	}
	return nil
}

// alterEverywhere changes a table on every node. A Distributed table's local table
// changes first, and that statement has the hazard, since the rows are there.
func alterEverywhere(w dialect.Writer, hazard, action string, op change.Op) []dialect.Statement {
	layout := cmp.Or(w.Table.Layout, &schema.Layout{})
	if layout.Cluster != "" {
		action = "ON CLUSTER " + literal(layout.Cluster) + " " + action
	}
	alter := func(table schema.Name, hazard string) dialect.Statement {
		return dialect.Statement{
			SQL:     "ALTER TABLE " + w.Qualified(table) + " " + action,
			Hazard:  hazard,
			Changes: []change.Change{{Table: table, Op: op}},
		}
	}

	if layout.Local.Name == "" {
		return []dialect.Statement{alter(w.Table.ID(), hazard)}
	}
	return []dialect.Statement{alter(layout.Local, hazard), alter(w.Table.ID(), "")}
}

// tableEngine is the ENGINE clause of a new table.
type tableEngine struct {
	name      string
	arguments string
	hazard    string
}

// engineFor picks an engine that keeps one row for each key, if the table has a key.
func engineFor(w dialect.Writer, hasKey bool) tableEngine {
	if w.Engine == schema.ClickHouse {
		const hazard = "on a cluster, use the Replicated engine and ON CLUSTER"
		if hasKey {
			return tableEngine{name: mergingEngine(w.Table), arguments: engineArguments(w.Table), hazard: hazard}
		}
		return tableEngine{name: "MergeTree", hazard: hazard}
	}

	// ByteHouse's two editions have different engines, and only the other tables tell which one this is.
	isHighlyAvailable := func(table *schema.Table) bool { return strings.HasPrefix(table.Storage, "Ha") }
	if !slices.ContainsFunc(w.Catalog.Tables, isHighlyAvailable) {
		return tableEngine{name: "CnchMergeTree", arguments: engineArguments(w.Table)}
	}

	arguments := []string{literal("/clickhouse/tables/{shard}/" + w.Table.ID().String()), "'{replica}'"}
	for _, name := range engineColumns(w.Table) {
		arguments = append(arguments, quote(name))
	}
	chosen := tableEngine{
		name:      "HaMergeTree",
		arguments: "(" + strings.Join(arguments, ", ") + ")",
		hazard:    "check the path against the other tables'",
	}
	if hasKey {
		chosen.name = "HaUniqueMergeTree"
	}
	return chosen
}

// mergingEngine keeps the way in which a table that is rebuilt merges its rows.
func mergingEngine(t *schema.Table) string {
	for _, name := range []string{"VersionedCollapsingMergeTree", "CollapsingMergeTree"} {
		if strings.HasSuffix(t.Storage, name) {
			return name
		}
	}
	return replacing
}

func engineArguments(t *schema.Table) string {
	if names := engineColumns(t); len(names) > 0 {
		return "(" + dialect.JoinEach(names, ", ", quote) + ")"
	}
	return ""
}

func createTable(w dialect.Writer) dialect.Statement {
	key := w.Table.Layout.Key
	hasKey := len(key) > 0
	chosen := engineFor(w, hasKey)

	created := w.Created(writtenColumn)
	created.Storage = chosen.name
	created.Layout = &schema.Layout{Rows: schema.Appends, KeyPerPartition: true}

	sortKey := "tuple()"
	if hasKey {
		sortKey = "(" + w.Parts(key) + ")"
		created.Layout.Rows = schema.Replaces
		created.Layout.Key = key
		created.Layout.SortBy = key
		created.Layout.Control = engineColumns(w.Table)
	}

	sql := w.Create() + "\nENGINE = " + chosen.name + chosen.arguments + "\nORDER BY " + sortKey
	if hasKey && w.Engine == schema.ByteHouse {
		sql += "\nUNIQUE KEY " + sortKey
	}
	return w.Statement(chosen.hazard, sql, change.CreateTable{Table: created})
}
