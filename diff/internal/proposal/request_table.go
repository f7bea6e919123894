package proposal

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// table is the table that a request asks for. If some partitions have no bounds, it names them,
// and leaves the table unpartitioned.
func (q request) table(engine *dialect.Dialect) (table *schema.Table, unbounded []string, err error) {
	if q.TableName == "" || len(q.Columns) == 0 {
		return nil, nil, errors.New("a change request needs table_name, and columns with a name and a type")
	}
	syntax := engine.Syntax
	columns, err := q.columns(syntax)
	if err != nil {
		return nil, nil, err
	}
	table = &schema.Table{Schema: storedName(syntax, q.Schema), Name: storedName(syntax, q.TableName), Columns: columns}

	primaryKey, err := q.PrimaryKey.resolve(syntax, table)
	if err != nil {
		return nil, nil, fmt.Errorf("primary_key %w", err)
	}
	if len(primaryKey) > 0 {
		table.Constraints = []schema.Constraint{{Kind: schema.PrimaryKey, Columns: primaryKey}}
	}

	partitionKey, err := q.PartitionKey.resolve(syntax, table)
	if err != nil {
		return nil, nil, fmt.Errorf("partition_key %w", err)
	}
	for _, partition := range q.Partitions {
		// One value bounds a key of just one column.
		if partition.LessThan == nil || len(partitionKey) != 1 {
			unbounded = append(unbounded, partition.Name)
		}
	}
	if len(q.Partitions) > 0 && len(unbounded) == 0 {
		table.Partitioning = q.ranges(engine, partitionKey)
	}
	return table, unbounded, nil
}

func (q request) columns(syntax *ddl.Syntax) ([]schema.Column, error) {
	columns := make([]schema.Column, len(q.Columns))
	for i, asked := range q.Columns {
		if asked.Name == "" || asked.Type == "" {
			return nil, fmt.Errorf("column %d needs a name and a type", i+1)
		}
		column := &columns[i]
		column.Name = storedName(syntax, asked.Name)
		column.NotNull = asked.Nullable != nil && !*asked.Nullable
		if err := ddl.ParseType(syntax, asked.Type, column); err != nil {
			return nil, fmt.Errorf("the type of %s: %w", asked.Name, err)
		}
	}
	return columns, nil
}

func (q request) ranges(engine *dialect.Dialect, key []string) *schema.Partitioning {
	ranges := &schema.Partitioning{Method: schema.ByRange, Key: catalog.Parts(key, nil)}
	lastEnd := []string{"MINVALUE"}
	for _, asked := range q.Partitions {
		partition := schema.Partition{Name: storedName(engine.Syntax, asked.Name), To: []string{asked.bound()}}
		if engine.RangesHaveStart {
			partition.From = lastEnd
		}
		lastEnd = partition.To
		ranges.Partitions = append(ranges.Partitions, partition)
	}
	return ranges
}

// bound is the end of the range as an SQL literal.
func (p requestPartition) bound() string {
	var text string
	isString := json.Unmarshal(p.LessThan, &text) == nil
	switch {
	case !isString:
		return string(p.LessThan)
	case strings.EqualFold(text, "MAXVALUE"):
		return "MAXVALUE"
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// resolve returns the names as the table has them. An exact match wins over one in another letter case.
func (n nameList) resolve(syntax *ddl.Syntax, table *schema.Table) ([]string, error) {
	known := catalog.ColumnNames(table)
	var resolved []string
	for _, asked := range n {
		name := storedName(syntax, asked)
		at := slices.Index(known, name)
		if at < 0 {
			at = slices.IndexFunc(known, func(column string) bool { return strings.EqualFold(column, name) })
		}
		if at < 0 {
			return nil, fmt.Errorf("names %s, which is not among the columns%s", asked, suggest.Hint(asked, known))
		}
		resolved = append(resolved, known[at])
	}
	return resolved, nil
}

var plainName = regexp.MustCompile(`^[\pL_][\pL\pN_$#]*$`)

// storedName folds a name as the engine does when it is not quoted.
func storedName(syntax *ddl.Syntax, name string) string {
	switch {
	case !plainName.MatchString(name):
		return strings.Trim(name, `"`)
	case syntax.Fold == ddl.UpperCase:
		return strings.ToUpper(name)
	case syntax.Fold == ddl.LowerCase:
		return strings.ToLower(name)
	}
	return name
}
