package starrocks

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

func render(w dialect.Writer, op change.Op) []dialect.Statement {
	switch op := op.(type) {
	case change.CreateTable:
		w.Table = withoutOldModel(op.Table)
		return []dialect.Statement{createTable(w)}
	case change.RenameTable:
		renamed := change.RenameTable{To: w.Sibling(op.To.Name)}
		return []dialect.Statement{w.AlterTable("", "RENAME "+w.Quote(op.To.Name), renamed)}
	case change.AddColumn:
		return []dialect.Statement{addColumn(w, op)}
	case change.AlterColumn:
		return []dialect.Statement{modifyColumn(w, op)}
	case change.RenameColumn:
		if w.Engine == schema.Doris {
			return w.Alter("", "RENAME COLUMN %s %s", w.Quote(op.From), w.Quote(op.To))
		}
		return w.Alter("", "RENAME COLUMN %s TO %s", w.Quote(op.From), w.Quote(op.To))
	case change.AddPartition:
		added := change.AddPartition{Partition: writtenPartition(op.Partition)}
		return []dialect.Statement{w.AlterTable("", "ADD "+partitionDefinition(w, op.Partition), added)}
	case change.AddIndex, change.AddConstraint, change.DropKey:
		return []dialect.Statement{} // not nil, which would ask for the standard form
	}
	return nil
}

// withoutOldModel is for a rebuilt table, which keeps the old one's own columns but not what the old model said of them.
func withoutOldModel(table *schema.Table) *schema.Table {
	fresh := *table
	fresh.Columns = nil
	for _, column := range table.Columns {
		if isHidden(column.Name) {
			continue
		}
		if isAggregated(column) {
			column.Clauses = ""
		}
		fresh.Columns = append(fresh.Columns, column)
	}
	return &fresh
}

func createTable(w dialect.Writer) dialect.Statement {
	if len(w.Table.Layout.Key) > 0 {
		return createWithKey(w)
	}
	return createWithoutKey(w)
}

// createWithKey uses the model in which each engine replaces a row when it is written.
func createWithKey(w dialect.Writer) dialect.Statement {
	key := w.Table.Layout.Key
	columns := "(" + w.Parts(key) + ")"
	created := w.Created(writtenColumn)
	created.Layout = &schema.Layout{Rows: schema.Replaces, Key: key, BucketBy: key}

	if w.Engine == schema.Doris {
		created.Storage = uniqueModel
		sql := w.Create() +
			"\nUNIQUE KEY " + columns +
			"\nDISTRIBUTED BY HASH " + columns + " BUCKETS AUTO" +
			"\nPROPERTIES (" + enabled("enable_unique_key_merge_on_write") + ", " + enabled("light_schema_change") + ")"
		return w.Statement("", sql, change.CreateTable{Table: created})
	}

	const hazard = "a primary key may encode to 128 bytes at most, unless primary_key_limit_size is raised"
	created.Storage = primaryModel
	sql := w.Create() + "\nPRIMARY KEY " + columns + "\nDISTRIBUTED BY HASH " + columns
	return w.Statement(hazard, sql, change.CreateTable{Table: created})
}

// createWithoutKey uses the DUPLICATE model, which in StarRocks needs a column to sort by.
func createWithoutKey(w dialect.Writer) dialect.Statement {
	const randomBuckets = "\nDISTRIBUTED BY RANDOM"
	sortBy := w.Table.Layout.SortBy
	created := w.Created(writtenColumn)
	created.Layout = &schema.Layout{Rows: schema.Appends, SortBy: sortBy}

	switch {
	case len(sortBy) > 0:
		sql := w.Create() + "\nDUPLICATE KEY (" + w.Parts(sortBy) + ")" + randomBuckets
		return w.Statement("", sql, change.CreateTable{Table: created})
	case w.Engine == schema.Doris:
		created.Storage = unsorted
		sql := w.Create() + randomBuckets + "\nPROPERTIES (" + enabled(withoutKeys) + ")"
		return w.Statement("", sql, change.CreateTable{Table: created})
	}

	const hazard = "no column has a type that can be sorted by, so put one first that has"
	statement := w.Statement(hazard, w.Create()+randomBuckets, change.CreateTable{Table: created})
	statement.Manual = true
	return statement
}

func enabled(property string) string { return `"` + property + `" = "true"` }
