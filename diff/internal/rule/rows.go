package rule

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
)

// The rules that package verify reports.
var (
	RowsMissing = &Rule{
		ID:           "rows-missing",
		Summary:      "With verify: rows are only on the source",
		Severity:     finding.Error,
		SeverityText: "error",
		Problem:      "They were never sent, were discarded, or were deleted on the target. An update of one is lost too.",
		Cure:         "Mend the cause, then run the script of verify --format sql. If there are many, reload the table.",
		NeedsTarget:  true,
	}
	RowsExtra = &Rule{
		ID:           "rows-extra",
		Summary:      "With verify: rows are only on the target",
		Severity:     finding.Error,
		SeverityText: "error",
		Problem:      "Their deletes did not arrive, or something else wrote them. One can collide with a row that the source inserts.",
		Cure:         "Mend the cause, then run the script of verify --format sql --allow-destructive.",
		NeedsTarget:  true,
	}
	RowsDiffer = &Rule{
		ID:           "rows-differ",
		Summary:      "With verify: rows have another value in a column on the target",
		Severity:     finding.Error,
		SeverityText: "error",
		Problem:      "A fix to the schema stops new damage, and leaves the rows that are stored as they are.",
		Cure:         "Run the script of compare, so that the column can hold the values; then that of verify --format sql.",
		NeedsTarget:  true,
	}
)

// IsOnRows reports whether only verify finds a rule.
func IsOnRows(id string) bool {
	return id == RowsMissing.ID || id == RowsExtra.ID || id == RowsDiffer.ID
}

// HidesRows reports whether a finding is why some table or column cannot be compared.
func HidesRows(f *finding.Finding) bool {
	hiding := []*Rule{Unreadable, MissingGrant, TableMissing, nameMismatch, columnMissing}
	return f.Severity == finding.Error && slices.ContainsFunc(hiding, func(r *Rule) bool { return r.ID == f.Rule })
}

// Explaining lists, the likeliest first, the rules whose findings account for rows that are missing, or extra.
func Explaining(rows *Rule) []*Rule {
	if rows == RowsMissing {
		return []*Rule{tableNotCaptured, tableNotApplied, ProcessDown, PartitionMissing, collationCollision, keyNotUnique, targetRefuses}
	}
	return []*Rule{tableNotCaptured, tableNotApplied, ProcessDown, keyMismatch}
}

// ExplainingValues lists those that account for the values of a column which differ in some manner.
func ExplainingValues(manner rowcheck.Manner) []*Rule {
	switch manner {
	case rowcheck.Garbled:
		return []*Rule{charsetLoss}
	case rowcheck.Cut:
		return []*Rule{typeLoss, charsetExpansion}
	case rowcheck.Nulled:
		return []*Rule{LoggingIncomplete, captureUnsupported}
	case rowcheck.Other:
		return []*Rule{columnGenerated, ColumnOrder, columnNullability}
	case rowcheck.Respelled:
		return nil
	}
	return []*Rule{typeLoss}
}
