package mysql

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// The values of partitions.sql, which has a row for each subpartition, or else for each partition, in order.
const (
	partitionName = iota + 1
	partitionMethod
	partitionKey
	partitionBound
	subpartitionMethod
	subpartitionKey
	subpartitionNumber
)

func (r *databaseReader) readPartitions(ctx context.Context) error {
	// MySQL 8 does not mark a table that is partitioned by KEY () as partitioned.
	if r.markedPartitioned == 0 && !r.version.isMySQLFrom(8) {
		return nil
	}

	partitioned := 0
	err := r.eachTableRow(ctx, "partitions", func(table *schema.Table, values row) {
		if table.Partitioning == nil {
			partitioned++
			r.startPartitioning(table, values)
		}
		r.addPartition(table, values)
	})
	if err != nil {
		return err
	}
	if partitioned < r.markedPartitioned {
		return live.ErrChanged
	}

	if r.version.isMariaDB {
		for _, table := range r.tables {
			r.findDefaultPartition(ctx, table)
		}
	}
	return nil
}

func (r *databaseReader) startPartitioning(table *schema.Table, values row) {
	table.Partitioning = r.parsePartitioning(table, values.text(partitionMethod), values.text(partitionKey))
	if !values.isEmpty(subpartitionMethod) {
		table.Partitioning.Template = r.parsePartitioning(table, values.text(subpartitionMethod), values.text(subpartitionKey))
	}
}

// parsePartitioning never returns nil, so that a table whose key is a gap still counts as partitioned.
func (r *databaseReader) parsePartitioning(table *schema.Table, method, key string) *schema.Partitioning {
	partitioning, err := ddl.ParsePartitioning(dialect.Syntax, method+" ("+key+")")
	if err != nil {
		r.addGap(table, "partition key", err)
	}
	if partitioning == nil {
		return &schema.Partitioning{}
	}
	return partitioning
}

func (r *databaseReader) addPartition(table *schema.Table, values row) {
	partitioning := table.Partitioning
	if template := partitioning.Template; template != nil {
		number := values.number(subpartitionNumber)
		template.Count = max(template.Count, number)
		if number > 1 {
			return // the first subpartition's row stood for the partition
		}
	}

	var clause string
	switch bound := values.text(partitionBound); partitioning.Method {
	case schema.ByRange:
		clause = "VALUES LESS THAN (" + bound + ")"
	case schema.ByList:
		if bound == "" || strings.HasPrefix(bound, "MAXVALUE") {
			bound = "DEFAULT" // as MariaDB prints it under LIST COLUMNS
		}
		clause = "VALUES IN (" + bound + ")"
	default:
		partitioning.Count++
		return
	}

	partition, err := ddl.ParseBound(dialect.Syntax, clause)
	partition.Name = values.text(partitionName)
	if err != nil {
		r.addGap(table, "partition "+partition.Name, err)
	}
	partitioning.Partitions = append(partitioning.Partitions, partition)
}

// findDefaultPartition tells MariaDB's DEFAULT partition from VALUES IN (0), which information_schema
// prints alike. Only the table's definition can, so each such table costs a query.
func (r *databaseReader) findDefaultPartition(ctx context.Context, table *schema.Table) {
	if table.Partitioning == nil || !slices.ContainsFunc(table.Partitioning.Partitions, holdsOnlyZero) {
		return
	}

	query := "SHOW CREATE TABLE " + dialect.Quote(table.Schema) + "." + dialect.Quote(table.Name)
	rows, err := live.Strings(r.conn.QueryContext(ctx, r.version.withLockWait(query, live.LockWait)))
	if err == nil && len(rows) == 0 {
		err = live.ErrChanged
	}
	if err != nil {
		r.addGap(table, "partitions", err)
		return
	}

	definition := rows[0][1]
	for i := range table.Partitioning.Partitions {
		partition := &table.Partitioning.Partitions[i]
		asDefault := regexp.MustCompile("PARTITION [`\"]?" + regexp.QuoteMeta(partition.Name) + "[`\"]? DEFAULT")
		if asDefault.MatchString(definition) {
			partition.Values = nil
			partition.Default = true
		}
	}
}

func holdsOnlyZero(partition schema.Partition) bool {
	return len(partition.Values) == 1 && slices.Equal(partition.Values[0], []string{"0"})
}
