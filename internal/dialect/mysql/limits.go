package mysql

import (
	"regexp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func refuses(w dialect.Writer, op change.Op) string {
	switch op := op.(type) {
	case change.AlterColumn:
		return refusesAlterColumn(w, op)
	case change.AddColumn:
		return refusesGrowth(w, width(w.Catalog, &op.Column)+columnOverhead)
	case change.AddConstraint:
		return refusesConstraint(w, op.Constraint)
	case change.AddPartition:
		if op.Partition.Default && w.Engine != schema.MariaDB {
			return "MySQL has no DEFAULT partition"
		}
	}
	return ""
}

// unsafeCall matches the functions whose value a replica could not work out again.
var unsafeCall = regexp.MustCompile(
	`(?i)\b(uuid|uuid_short|rand|random_bytes|sysdate|(current_|session_|system_)?user|found_rows|row_count)\s*\(`)

func forbids(w dialect.Writer, op change.Op) string {
	add, adds := op.(change.AddColumn)
	if !adds {
		return ""
	}
	_, isConstant := ddl.Constant(w.Syntax, add.Column.Default)
	if w.Engine == schema.MySQL && !isConstant && unsafeCall.MatchString(add.Column.Default) {
		return "with row logging, a new column cannot have a default that differs on a replica (MySQL 1674); " +
			"add it without, fill it with an UPDATE, and then set the default"
	}
	return ""
}

func refusesAlterColumn(w dialect.Writer, op change.AlterColumn) string {
	old := w.Table.Column(op.Name)
	altered := op.Applied(*old)

	if reason := refusesInIndexes(w, altered); reason != "" {
		return reason
	}
	if reason := refusesDefinition(w, old, &altered); reason != "" {
		return reason
	}
	return refusesGrowth(w, width(w.Catalog, &altered)-width(w.Catalog, old))
}

// refusesInIndexes finds an index that is sound now, and would not be with the altered column.
func refusesInIndexes(w dialect.Writer, altered schema.Column) string {
	after := *w.Table
	after.Columns = slices.Clone(after.Columns)
	*after.Column(altered.Name) = altered

	keys := catalog.UniqueKeys(&after)
	for _, index := range after.Indexes {
		if isBTree := index.Method == ""; isBTree {
			keys = append(keys, index.Parts)
		}
	}

	for _, key := range keys {
		if !catalog.Uses(key, altered.Name) {
			continue
		}
		fault := keyFault(w.Catalog, &after, key)
		if fault != "" && keyFault(w.Catalog, w.Table, key) == "" {
			return fault
		}
	}
	return ""
}

func refusesDefinition(w dialect.Writer, old, altered *schema.Column) string {
	from := domain(w.Catalog, old)
	to := domain(w.Catalog, altered)
	wasVirtual := old.Generated != "" && !old.Stored
	lobsTakeDefaults := w.Engine == schema.MariaDB || !isVersion5(w.Catalog)
	retypesPartitionKey := altered.Type != old.Type && catalog.InPartitionKey(w.Table, altered.Name)
	keepsPartitions := canPartitionBy(to) && to.Family == from.Family && to.Clock == from.Clock

	switch {
	case wasVirtual && altered.Generated == "":
		return "a virtual column cannot become a stored one (MySQL 3106)"
	case from.Family == value.Bits && to.Family == value.Text:
		return "bits would become raw bytes, not digits"
	case to.Large && altered.Default != "" && !lobsTakeDefaults:
		return altered.Type + " cannot keep the default (MySQL 1101)"
	case altered.Identity != "" && (!altered.NotNull || !to.Integer):
		return "an AUTO_INCREMENT column stays a NOT NULL integer"
	case retypesPartitionKey && !keepsPartitions:
		return "a partition key cannot take that type (MySQL 1659)"
	}
	return ""
}

func refusesGrowth(w dialect.Writer, bytes int64) string {
	if bytes > 0 && rowWidth(w.Catalog, w.Table)+bytes > rowLimit {
		return "a row would be longer than 65535 bytes (MySQL 1118)"
	}
	return ""
}

func refusesConstraint(w dialect.Writer, constraint schema.Constraint) string {
	withOnlyThisKey := *w.Table
	withOnlyThisKey.Constraints = []schema.Constraint{constraint}
	withOnlyThisKey.Indexes = nil
	if !catalog.KeysHoldPartitionColumns(&withOnlyThisKey) {
		return "a key must hold every partition column (MySQL 1503)"
	}
	return keyFault(w.Catalog, w.Table, catalog.Parts(constraint.Columns, constraint.Prefixes))
}

// canPartitionBy reports whether RANGE COLUMNS and LIST COLUMNS take such a column.
func canPartitionBy(values value.Domain) bool {
	switch values.Family {
	case value.Timestamp:
		return values.Zone == value.Naive
	case value.Text:
		return !values.Large
	}
	return values.Integer
}
