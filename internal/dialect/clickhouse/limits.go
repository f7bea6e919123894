package clickhouse

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

const neededByTTL = "the table's TTL is computed from it"

var wideInteger = regexp.MustCompile(`\bU?Int(128|256)\b`)

func refuses(w dialect.Writer, op change.Op) string {
	old, altered := dialect.AffectedColumn(w.Table, op)
	if old == nil {
		return ""
	}
	if _, drops := op.(change.DropColumn); drops {
		return refusesDrop(w.Table, old.Name)
	}
	if reason := refusesForLayout(w, old, &altered); reason != "" {
		return reason
	}
	return refusesDefinition(w, old, &altered)
}

func refusesDrop(table *schema.Table, column string) string {
	if computed := catalog.GeneratedFrom(table, column); computed != "" {
		return "the column " + computed + " is computed from it"
	}
	if role := dialect.LayoutRole(table, column); role != dialect.NoRole {
		return neededAs(role)
	}
	if isInTTL(table, column) {
		return neededByTTL
	}
	return ""
}

// refusesForLayout guards the columns by which the engine sorts, merges and expires rows.
func refusesForLayout(w dialect.Writer, old, altered *schema.Column) string {
	role := dialect.LayoutRole(w.Table, old.Name)
	if role == dialect.NoRole && isVersionColumn(w.Table, old.Name) {
		role = versionRole
	}

	renamed := altered.Name != old.Name
	changesNull := altered.NotNull != old.NotNull
	changesStorage := changesNull || altered.Type != old.Type && !onlyAddsLabels(old.Type, altered.Type)
	if role != dialect.NoRole && (renamed || changesStorage) {
		return neededAs(role)
	}

	changesFamily := domain(w.Catalog, old).Family != domain(w.Catalog, altered).Family
	if isInTTL(w.Table, old.Name) && (changesNull || changesFamily) {
		return neededByTTL
	}
	return ""
}

func refusesDefinition(w dialect.Writer, old, altered *schema.Column) string {
	parsesText := domain(w.Catalog, old).Family == value.Text && domain(w.Catalog, altered).Family != value.Text

	switch {
	case strings.Contains(altered.Name, ".") != strings.Contains(old.Name, "."):
		return "a column cannot move into or out of a Nested one"
	case old.NotNull && !altered.NotNull && neverNull.MatchString(altered.Type):
		return "a nested type cannot be Nullable"
	case !old.NotNull && altered.NotNull:
		return "a Nullable column becomes plain only with a DEFAULT for its NULLs"
	case wideInteger.MatchString(old.Type) && strings.Contains(altered.Type, "Decimal("):
		return "an integer of over 64 bits cannot be converted to a Decimal (error 70)"
	case parsesText:
		return "a value that does not parse would leave the column unreadable"
	}
	return ""
}

// versionRole is that of the column which decides between two rows with one key.
const versionRole dialect.Role = "version"

func neededAs(role dialect.Role) string {
	return "it is in the table's " + string(role) + " (error 524)"
}

func isInTTL(table *schema.Table, column string) bool {
	return table.Layout != nil && slices.Contains(table.Layout.ExpiresBy, column)
}

func isVersionColumn(table *schema.Table, column string) bool {
	return table.Layout != nil && slices.Contains(table.Layout.Control, column) && strings.Contains(table.Storage, "MergeTree")
}

// onlyAddsLabels reports whether an Enum changes without a change to what its rows store.
func onlyAddsLabels(old, wider string) bool {
	oldName, _ := dialect.SplitType(old)
	name, _ := dialect.SplitType(keepEnumNumbers(old, wider))
	return isEnum(oldName) && name == oldName
}
