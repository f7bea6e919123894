package oracle

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

type partitionRow struct {
	OfTable
	PartitioningType, SubpartitioningType, DefSubpartitionCount, Step, Autolist, ColumnName live.Value
	PartitionName, SubpartitionName, TablespaceName, Logging, Automatic, HighValue          live.Value
}

func (r *reader) partitions() error {
	// places finds a partition by its table and name, for its subpartitions.
	places := map[[2]live.Value]int{}
	read := func(name string, visit func(t *schema.Table, row partitionRow)) func() error {
		return func() error {
			return ofTables(r, name, func(t *schema.Table, row partitionRow) {
				if t.Partitioning != nil || name == "partitioned" {
					visit(t, row)
				}
			})
		}
	}
	return inTurn(
		read("partitioned", setLayout),
		read("partition_keys", func(t *schema.Table, row partitionRow) {
			if top := t.Partitioning; top.Method != "reference" {
				top.Key = append(top.Key, schema.IndexPart{Column: string(row.ColumnName)})
			}
		}),
		read("subpartition_keys", func(t *schema.Table, row partitionRow) {
			if sub := t.Partitioning.Template; sub != nil {
				sub.Key = append(sub.Key, schema.IndexPart{Column: string(row.ColumnName)})
			}
		}),
		read("partitions", func(t *schema.Table, row partitionRow) {
			top := t.Partitioning
			if storedIn(t, row.TablespaceName); row.Logging == "NO" {
				t.Unlogged = true
			}
			if top.Method == schema.ByHash {
				top.Count++
			}
			if row.Automatic != "YES" && (top.Method != schema.ByHash || top.Template != nil && top.Template.Method != schema.ByHash) {
				places[[2]live.Value{row.TableName, row.PartitionName}] = len(top.Partitions)
				top.Partitions = append(top.Partitions, r.partition(t, top, row.PartitionName, row.HighValue))
			}
		}),
		read("subpartitions", func(t *schema.Table, row partitionRow) {
			storedIn(t, row.TablespaceName)
			at, declared := places[[2]live.Value{row.TableName, row.PartitionName}]
			if template := t.Partitioning.Template; declared && template != nil {
				p := &t.Partitioning.Partitions[at]
				if p.Sub == nil {
					p.Sub = &schema.Partitioning{Method: template.Method, Key: slices.Clone(template.Key)}
				}
				p.Sub.Partitions = append(p.Sub.Partitions, r.partition(t, p.Sub, row.SubpartitionName, row.HighValue))
			}
		}))
}

func setLayout(t *schema.Table, row partitionRow) {
	method := func(name live.Value) schema.PartitionMethod {
		return schema.PartitionMethod(strings.ToLower(string(name)))
	}
	t.Partitioning = &schema.Partitioning{Method: method(row.PartitioningType), Automatic: row.Autolist == "YES"}
	if row.Step != "YES" { // that is a child of an interval table
		t.Partitioning.Interval = ddl.Unwrapped(oracleSQL.Syntax, string(row.Step))
	}
	if row.SubpartitioningType != "NONE" {
		if t.Partitioning.Template = (&schema.Partitioning{Method: method(row.SubpartitioningType)}); row.SubpartitioningType == "HASH" {
			t.Partitioning.Template.Count = row.DefSubpartitionCount.Int()
		}
	}
}

func (r *reader) partition(t *schema.Table, level *schema.Partitioning, name, highValue live.Value) (p schema.Partition) {
	if form := map[schema.PartitionMethod]string{schema.ByRange: "VALUES LESS THAN (", schema.ByList: "VALUES ("}[level.Method]; form != "" {
		var err error
		p, err = ddl.ParseBound(oracleSQL.Syntax, form+string(highValue)+")")
		r.gap(t, "partition "+string(name), err)
	}
	p.Name = string(name)
	return p
}
