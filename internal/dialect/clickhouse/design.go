package clickhouse

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

const replacing = "ReplacingMergeTree"

// usualControl are the version and the delete flag, as Altinity's connector names them. With a sink that fills neither,
// the last row to arrive stays.
var usualControl = []schema.Column{
	{Name: "_version", Type: "UInt64", NotNull: true},
	{Name: "is_deleted", Type: "UInt8", NotNull: true},
}

// design sorts a new table by its key. It takes no partitions, since rows of one key are merged only within a partition.
func design(w dialect.Writer) (notes []string) {
	t := w.Table
	dialect.KeyToLayout(t)
	t.Partitioning = nil
	if w.Engine != schema.ClickHouse || len(t.Layout.Key) == 0 || len(t.Layout.Control) > 0 {
		return nil
	}

	control := controlInUse(w.Catalog)
	if control[1].Name == "is_deleted" && t.Column("is_deleted") != nil {
		control[1].Name = "_is_deleted"
	}
	if slices.ContainsFunc(control, func(c schema.Column) bool { return t.Column(c.Name) != nil }) {
		return []string{"it has no version and no delete flag, since the source uses their names"}
	}
	t.Columns = append(t.Columns, control...)
	t.Layout.Control = []string{control[0].Name, control[1].Name}
	return []string{"the sink has to fill " + control[0].Name + " and " + control[1].Name +
		", or deleted rows stay; read the table with FINAL"}
}

// controlInUse gives the version and the delete flag that the target's sink fills in its other tables.
func controlInUse(cat *schema.Catalog) []schema.Column {
	for _, t := range cat.Tables {
		if t.Layout == nil || !strings.HasSuffix(t.Storage, replacing) {
			continue
		}
		if names := engineColumns(t); len(names) == len(usualControl) {
			return []schema.Column{*t.Column(names[0]), *t.Column(names[1])}
		}
	}
	return slices.Clone(usualControl)
}

// engineColumns names the arguments of a table's engine. The model lists them first among the columns that a sink fills,
// so those that follow are told apart by their types.
func engineColumns(t *schema.Table) []string {
	var kinds []string
	switch {
	case strings.Contains(t.Storage, "VersionedCollapsing"):
		kinds = []string{"Int8", ""}
	case strings.Contains(t.Storage, "Collapsing"):
		kinds = []string{"Int8"}
	default:
		kinds = []string{"", "UInt8"}
	}

	var names []string
	for i, name := range t.Layout.Control[:min(len(kinds), len(t.Layout.Control))] {
		column := t.Column(name)
		isFlag := strings.Contains(name, "delete") || strings.HasSuffix(name, "sign")
		if column == nil || !column.NotNull {
			break
		}
		isVersion := kinds[i] == "" && !isFlag
		if !isVersion && column.Type != kinds[i] {
			break
		}
		names = append(names, name)
	}
	return names
}
