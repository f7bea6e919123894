package oracle

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// partitionedRow is how a table is partitioned. Step is the expression of INTERVAL.
type partitionedRow struct {
	TableName, PartitioningType, Step, Autolist live.Value
	SubpartitioningType, DefSubpartitionCount   live.Value
}

func (row partitionedRow) table() live.Value { return row.TableName }

type partitionKeyRow struct {
	TableName, ColumnName live.Value
}

func (row partitionKeyRow) table() live.Value { return row.TableName }

// partitionRow is a partition or a subpartition. Automatic is YES for one that an interval made.
type partitionRow struct {
	TableName, PartitionName, SubpartitionName    live.Value
	TablespaceName, Logging, Automatic, HighValue live.Value
}

func (row partitionRow) table() live.Value { return row.TableName }

// byReference is the method of a table that follows its parent's partitions, and has no key of its own.
const byReference schema.PartitionMethod = "reference"

func (r *reader) readPartitioning() error {
	if err := eachTableRow(r, partitionedQuery, setPartitioning); err != nil {
		return err
	}
	if err := eachTableRow(r, partitionKeysQuery, addPartitionKey); err != nil {
		return err
	}
	if err := eachTableRow(r, subpartitionKeysQuery, addSubpartitionKey); err != nil {
		return err
	}

	partitions := partitionReader{reader: r, places: map[partitionName]int{}}
	if err := eachTableRow(r, partitionsQuery, partitions.addPartition); err != nil {
		return err
	}
	return inTurn(
		func() error { return eachTableRow(r, subpartitionsQuery, partitions.addSubpartition) },
		func() error { return eachTableRow(r, hashSubpartitionsQuery, noteSegment) },
		func() error { return eachTableRow(r, templatesQuery, partitions.addToTemplate) },
	)
}

// noteSegment takes in where a partition or a subpartition is stored, and whether it is logged.
func noteSegment(table *schema.Table, row partitionRow) {
	addTablespace(table, row.TablespaceName)
	if row.Logging == "NO" {
		table.Unlogged = true
	}
}

// addToTemplate reads one of the subpartitions that each new partition gets.
func (p partitionReader) addToTemplate(table *schema.Table, row partitionRow) {
	if table.Partitioning == nil || table.Partitioning.Template == nil || row.HighValue == "" {
		return
	}
	template := table.Partitioning.Template
	template.Partitions = append(template.Partitions, p.partition(table, template.Method, row.SubpartitionName, row.HighValue))
}

func partitionMethod(name live.Value) schema.PartitionMethod {
	return schema.PartitionMethod(strings.ToLower(string(name)))
}

func setPartitioning(table *schema.Table, row partitionedRow) {
	partitioning := &schema.Partitioning{Method: partitionMethod(row.PartitioningType), Automatic: row.Autolist == "YES"}
	// The child of an interval table has YES in place of an expression.
	if row.Step != "YES" {
		partitioning.Interval = ddl.Unwrapped(oracleDialect.Syntax, string(row.Step))
	}
	if row.SubpartitioningType != "NONE" {
		partitioning.Template = &schema.Partitioning{Method: partitionMethod(row.SubpartitioningType)}
	}
	if row.SubpartitioningType == "HASH" {
		partitioning.Template.Count = row.DefSubpartitionCount.Int()
	}
	table.Partitioning = partitioning
}

func addPartitionKey(table *schema.Table, row partitionKeyRow) {
	if top := table.Partitioning; top != nil && top.Method != byReference {
		top.Key = append(top.Key, schema.IndexPart{Column: string(row.ColumnName)})
	}
}

func addSubpartitionKey(table *schema.Table, row partitionKeyRow) {
	if top := table.Partitioning; top != nil && top.Template != nil {
		top.Template.Key = append(top.Template.Key, schema.IndexPart{Column: string(row.ColumnName)})
	}
}

// partitionReader reads a schema's partitions, and then their subpartitions.
type partitionReader struct {
	reader *reader
	// places holds the place of each partition among those of its table.
	places map[partitionName]int
}

type partitionName struct {
	table, partition live.Value
}

func (p partitionReader) addPartition(table *schema.Table, row partitionRow) {
	top := table.Partitioning
	if top == nil {
		return
	}
	noteSegment(table, row)

	// Hash partitions are only counted, unless their subpartitions have bounds.
	isListed := true
	if top.Method == schema.ByHash {
		top.Count++
		isListed = top.Template != nil && top.Template.Method != schema.ByHash
	}
	if isListed && row.Automatic != "YES" {
		p.places[partitionName{table: row.TableName, partition: row.PartitionName}] = len(top.Partitions)
		top.Partitions = append(top.Partitions, p.partition(table, top.Method, row.PartitionName, row.HighValue))
	}
}

func (p partitionReader) addSubpartition(table *schema.Table, row partitionRow) {
	top := table.Partitioning
	if top == nil {
		return
	}
	noteSegment(table, row)

	place, isListed := p.places[partitionName{table: row.TableName, partition: row.PartitionName}]
	if !isListed || top.Template == nil {
		return
	}
	parent := &top.Partitions[place]
	if parent.Sub == nil {
		parent.Sub = &schema.Partitioning{Method: top.Template.Method, Key: slices.Clone(top.Template.Key)}
	}
	parent.Sub.Partitions = append(parent.Sub.Partitions, p.partition(table, parent.Sub.Method, row.SubpartitionName, row.HighValue))
}

// partition reads a HIGH_VALUE as the clause that it was declared with.
func (p partitionReader) partition(table *schema.Table, by schema.PartitionMethod, name, highValue live.Value) schema.Partition {
	var clause string
	switch by {
	case schema.ByRange:
		clause = "VALUES LESS THAN (" + string(highValue) + ")"
	case schema.ByList:
		clause = "VALUES (" + string(highValue) + ")"
	default:
		return schema.Partition{Name: string(name)}
	}

	partition, err := ddl.ParseBound(oracleDialect.Syntax, clause)
	if err != nil {
		p.reader.noteUnreadable(table, gapPartitionPrefix+string(name), err)
	}
	partition.Name = string(name)
	return partition
}
