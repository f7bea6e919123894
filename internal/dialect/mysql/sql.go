package mysql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

const copiesTable = "copies the table and blocks writes meanwhile"

func render(w dialect.Writer, op change.Op) []dialect.Statement {
	switch op := op.(type) {
	case change.CreateTable:
		w.Table = op.Table
		return []dialect.Statement{createTable(w)}
	case change.RenameTable:
		to := schema.Name{Schema: cmp.Or(op.To.Schema, w.Table.Schema), Name: op.To.Name}
		return dialect.One(dialect.BriefLock, "RENAME TABLE %s TO %s", w.Name(), w.Qualified(to))
	case change.AddColumn:
		return []dialect.Statement{addColumn(w, op)}
	case change.AlterColumn:
		return []dialect.Statement{modifyColumn(w, op)}
	case change.RenameColumn:
		// RENAME COLUMN came with MySQL 8.
		if isVersion5(w.Catalog) && w.Table.Column(op.From) != nil {
			return []dialect.Statement{changeColumn(w, op)}
		}
	case change.AddIndex:
		return []dialect.Statement{addIndex(w, op.Index)}
	case dialect.ReplaceKey:
		return w.Atomically(copiesTable+"; fails if its rows do not comply", op)
	case change.DropKey:
		return dropKey(w, op)
	case change.AlterTrigger:
		const hazard = "MySQL cannot disable a trigger; keep its definition"
		dropped := change.AlterTrigger{Name: op.Name, Drop: true}
		return []dialect.Statement{w.Statement(hazard, "DROP TRIGGER "+w.Qualified(w.Sibling(op.Name)), dropped)}
	case change.AddPartition:
		added := change.AddPartition{Partition: writtenPartition(op.Partition)}
		action := "ADD PARTITION (" + partitionDefinition(w, op.Partition) + ")"
		return []dialect.Statement{w.AlterTable(dialect.BriefLock, action, added)}
	case change.SetTable:
		if op.Storage != nil {
			const hazard = "copies the table, and blocks writes meanwhile"
			return []dialect.Statement{w.AlterTable(hazard, "ENGINE = "+*op.Storage, change.SetTable{Storage: op.Storage})}
		}
		if op.Comment != nil {
			return []dialect.Statement{w.AlterTable("", "COMMENT "+Literal(*op.Comment), change.SetTable{Comment: op.Comment})}
		}
	case change.SetLogging:
		return []dialect.Statement{setLogging(w, op.Logging)}
	}
	return nil
}

func createTable(w dialect.Writer) dialect.Statement {
	created := w.Created(func(column schema.Column) schema.Column { return writtenColumn(w, column) })

	var indexes []string
	for _, index := range w.Table.Indexes {
		indexes = append(indexes, indexDefinition(w, index))
		created.Indexes = append(created.Indexes, writtenIndex(index))
	}
	sql := w.Create(indexes...)

	if w.Table.Charset != "" {
		sql += " DEFAULT CHARSET=" + w.Expression(w.Table.Charset)
		created.Charset = w.Table.Charset
	}
	if w.Table.Partitioning != nil {
		sql += "\n" + partitionClause(w, w.Table.Partitioning)
		created.Partitioning = writtenPartitioning(w.Table.Partitioning)
	}
	return w.Statement("", sql, change.CreateTable{Table: created})
}

func addColumn(w dialect.Writer, op change.AddColumn) dialect.Statement {
	action := "ADD COLUMN " + columnDefinition(w, op.Column) + w.Position(op.Position)
	added := change.AddColumn{Column: writtenColumn(w, op.Column), Position: op.Position}
	return w.AlterTable("rebuilds the table before MySQL 8.0.29", action, added)
}

// modifyColumn restates the whole column, since MODIFY resets whatever it leaves out.
func modifyColumn(w dialect.Writer, op change.AlterColumn) dialect.Statement {
	old := w.Table.Column(op.Name)
	altered := op.Applied(*old)
	from := domain(w.Catalog, old)
	to := domain(w.Catalog, &altered)

	hazard := copiesTable
	switch {
	case from.Zone != to.Zone:
		hazard += "; writes the stored values as UTC"
	case from.Mantissa == value.SingleMantissa && to.Mantissa == value.DoubleMantissa:
		hazard += "; stored values keep their bits and print more digits, so 0.1 reads 0.10000000149011612"
	}

	action := "MODIFY COLUMN " + columnDefinition(w, altered) + w.Position(op.Position)
	restated := change.AlterColumn{Name: op.Name, Replace: new(writtenColumn(w, altered)), Position: op.Position}
	return w.AlterTable(hazard, action, restated)
}

func changeColumn(w dialect.Writer, op change.RenameColumn) dialect.Statement {
	renamed := *w.Table.Column(op.From)
	renamed.Name = op.To

	action := "CHANGE COLUMN " + Quote(op.From) + " " + columnDefinition(w, renamed)
	restated := change.AlterColumn{Name: op.To, Replace: new(writtenColumn(w, renamed))}
	return w.AlterTable(dialect.BriefLock, action, op, restated)
}

// dropKey returns nil for a constraint that DROP CONSTRAINT serves.
func dropKey(w dialect.Writer, op change.DropKey) []dialect.Statement {
	byName := change.Key{Name: op.Name}
	switch {
	case op.Kind == schema.PrimaryKey || op.Name == "PRIMARY":
		dropped := change.DropKey{Key: change.Key{Kind: schema.PrimaryKey}}
		return []dialect.Statement{w.AlterTable(copiesTable, "DROP PRIMARY KEY", dropped)}
	case op.Kind == schema.ForeignKey:
		dropped := change.DropKey{Key: change.Key{Name: op.Name, Kind: schema.ForeignKey}}
		return []dialect.Statement{w.AlterTable(dialect.BriefLock, "DROP FOREIGN KEY "+Quote(op.Name), dropped)}
	case op.Index:
		dropped := change.DropKey{Key: byName, Index: true}
		return []dialect.Statement{w.AlterTable(dialect.BriefLock, "DROP INDEX "+Quote(op.Name), dropped)}
	}
	return nil
}

// setLogging sets the format or, if that is not given, the row image.
func setLogging(w dialect.Writer, logging schema.Logging) dialect.Statement {
	const hazard = "holds for new sessions until a restart; put it in the option file too"
	if logging.BinlogFormat != "" {
		set := change.SetLogging{Logging: schema.Logging{BinlogFormat: logging.BinlogFormat}}
		return w.Statement(hazard, "SET GLOBAL binlog_format = "+Literal(logging.BinlogFormat), set)
	}
	set := change.SetLogging{Logging: schema.Logging{BinlogRowImage: logging.BinlogRowImage}}
	return w.Statement(hazard, "SET GLOBAL binlog_row_image = "+Literal(logging.BinlogRowImage), set)
}

// addIndex states a unique key on plain columns as a constraint, since ADD UNIQUE KEY is how either is added.
func addIndex(w dialect.Writer, index schema.Index) dialect.Statement {
	const hazard = "reads the whole table"
	action := "ADD " + indexDefinition(w, index)

	hasExpression := slices.ContainsFunc(index.Parts, func(part schema.IndexPart) bool { return part.Column == "" })
	if !index.Unique || hasExpression {
		return w.AlterTable(hazard, action, change.AddIndex{Index: writtenIndex(index)})
	}

	key := schema.Constraint{Name: index.Name, Kind: schema.Unique}
	for _, part := range index.Parts {
		key.Columns = append(key.Columns, part.Column)
		key.Prefixes = append(key.Prefixes, part.Prefix)
	}
	return w.AlterTable(hazard, action, change.AddConstraint{Constraint: key})
}

// indexKinds are the methods that are declared before the word KEY. Any other index is written as a B-tree.
var indexKinds = []string{"fulltext", "spatial"}

func indexDefinition(w dialect.Writer, index schema.Index) string {
	text := ""
	if index.Unique {
		text += "UNIQUE "
	}
	if slices.Contains(indexKinds, index.Method) {
		text += strings.ToUpper(index.Method) + " "
	}
	text += "KEY "
	if index.Name != "" {
		text += Quote(index.Name) + " "
	}
	return text + "(" + w.Parts(index.Parts) + ")"
}

// writtenIndex reduces an index to what indexDefinition states.
func writtenIndex(index schema.Index) schema.Index {
	written := schema.Index{Name: index.Name, Parts: index.Parts, Unique: index.Unique}
	if slices.Contains(indexKinds, index.Method) {
		written.Method = index.Method
	}
	return written
}
