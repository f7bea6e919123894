package mysql

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// primaryKeyName is the name of every primary key.
const primaryKeyName = "PRIMARY"

// The values of indexes.sql, which has a row for each part of an index, in any order.
const (
	indexName = iota + 1
	indexNonUnique
	indexPartNumber
	indexColumn
	indexPrefix
	indexMethod
	indexExpression
)

func (r *databaseReader) readIndexes(ctx context.Context) error {
	if err := r.eachTableRow(ctx, "indexes", r.addIndexPart); err != nil {
		return err
	}
	for _, table := range r.tables {
		movePrimaryKey(table)
	}
	return nil
}

func (r *databaseReader) addIndexPart(table *schema.Table, values row) {
	index := r.findOrAddIndex(table, values)
	number := max(values.number(indexPartNumber), 1)
	for len(index.Parts) < number {
		index.Parts = append(index.Parts, schema.IndexPart{})
	}

	part := &index.Parts[number-1]
	part.Column = r.pool.Get(values[indexColumn])
	if part.Column == "" {
		part.Expression = r.version.expression(values.text(indexExpression))
	} else if index.Method == "" { // a spatial index shows a prefix that nobody declared
		part.Prefix = values.number(indexPrefix)
	}
}

// findOrAddIndex keeps a table's indexes in order of name.
func (r *databaseReader) findOrAddIndex(table *schema.Table, values row) *schema.Index {
	name := r.pool.Get(values[indexName])
	at, found := slices.BinarySearchFunc(table.Indexes, name, func(index schema.Index, name string) int {
		return cmp.Compare(index.Name, name)
	})

	if !found {
		index := schema.Index{Name: name, Unique: values.is(indexNonUnique, "0")}
		switch method := string(values[indexMethod]); method {
		case "FULLTEXT", "SPATIAL", "VECTOR":
			index.Method = strings.ToLower(method)
		}
		table.Indexes = slices.Insert(table.Indexes, at, index)
	}
	return &table.Indexes[at]
}

// movePrimaryKey makes a constraint of what the server lists as an index.
func movePrimaryKey(table *schema.Table) {
	at := slices.IndexFunc(table.Indexes, func(index schema.Index) bool { return index.Name == primaryKeyName })
	if at < 0 {
		return
	}
	table.Constraints = append(table.Constraints, catalog.KeyOn(primaryKeyName, schema.PrimaryKey, table.Indexes[at].Parts))
	table.Indexes = slices.Delete(table.Indexes, at, at+1)
}

// The values of foreign_keys.sql, which has a row for each column of a key, in order.
const (
	foreignKeyName = iota + 1
	foreignKeyColumn
	referencedSchema
	referencedTable
	referencedColumn
)

// The values of foreign_key_rules.sql.
const (
	ruleKeyName = iota + 1
	ruleOnDelete
	ruleOnUpdate
)

func (r *databaseReader) readForeignKeys(ctx context.Context) error {
	hasForeignKeys := false
	err := r.eachTableRow(ctx, "foreign_keys", func(table *schema.Table, values row) {
		hasForeignKeys = true
		addForeignKeyColumn(table, values)
	})
	if err != nil || !hasForeignKeys {
		return err
	}

	r.access.reportHiddenActions(r.catalog)
	return r.eachTableRow(ctx, "foreign_key_rules", func(table *schema.Table, values row) {
		if key := findForeignKey(table, values.text(ruleKeyName)); key != nil {
			key.References.OnDelete = live.ForeignKeyAction(values.text(ruleOnDelete))
			key.References.OnUpdate = live.ForeignKeyAction(values.text(ruleOnUpdate))
		}
	})
}

func addForeignKeyColumn(table *schema.Table, values row) {
	key := findForeignKey(table, values.text(foreignKeyName))
	if key == nil {
		parent := schema.Name{Schema: values.text(referencedSchema), Name: values.text(referencedTable)}
		table.Constraints = append(table.Constraints, schema.Constraint{
			Name:       values.text(foreignKeyName),
			Kind:       schema.ForeignKey,
			References: &schema.Reference{Table: parent},
		})
		key = &table.Constraints[len(table.Constraints)-1]
	}

	key.Columns = append(key.Columns, values.text(foreignKeyColumn))
	key.References.Columns = append(key.References.Columns, values.text(referencedColumn))
}

func findForeignKey(table *schema.Table, name string) *schema.Constraint {
	for i := range table.Constraints {
		if key := &table.Constraints[i]; key.Kind == schema.ForeignKey && key.Name == name {
			return key
		}
	}
	return nil
}

// The values of checks_mysql.sql and checks_mariadb.sql.
const (
	checkName = iota + 1
	checkClause
	checkEnforced
)

func (r *databaseReader) readChecks(ctx context.Context) error {
	var query string
	switch {
	case r.version.isMariaDBFrom(10, 2, 22):
		query = "checks_mariadb"
	case r.version.isMySQLFrom(8, 0, 16):
		query = "checks_mysql"
	default:
		return nil // earlier releases list no checks
	}

	return r.eachTableRow(ctx, query, func(table *schema.Table, values row) {
		table.Constraints = append(table.Constraints, schema.Constraint{
			Name:       values.text(checkName),
			Kind:       schema.Check,
			Expression: r.version.expression(values.text(checkClause)),
			Disabled:   values.is(checkEnforced, "NO"),
		})
	})
}
