package rule

import (
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/value"
)

var typeDiffers = &Rule{
	ID:           "type-differs",
	Summary:      "Types differ and every value fits",
	Severity:     finding.Info,
	SeverityText: "info; error if the pipeline demands equal types",
	Problem:      "A wider target is harmless, except to a pipeline that copies binary row images and refuses any other type.",
	Cure:         "Give the column the source's type, or allow the conversion in the pipeline.",
	Errors:       []string{"MySQL 13146", "MySQL 1677"},
	NeedsTarget:  true,

	column: checkTypeDiffers,
}

func checkTypeDiffers(pass *Pass, column *match.ColumnPair) {
	types := column.Types
	if types.Unchanged() || !types.LosesNothing() || types.IsAltered() {
		return
	}

	f := finding.Finding{Source: column.Source.Type, Target: column.Target.Type}
	switch {
	case types.IsRefused() && column.Source.Type != column.Target.Type:
		stateRefusal(pass, column, &f)
		mendType(pass, pass.ReportColumn(column, f), column)
	case isMoreThanSpelling(pass, column):
		f.Severity = finding.Info
		f.Message = column.Source.Name + " has another type on the target, and every value fits."
		pass.ReportColumn(column, f)
	}
}

// isMoreThanSpelling reports whether two types that lose nothing really differ.
func isMoreThanSpelling(pass *Pass, column *match.ColumnPair) bool {
	types := column.Types
	// Two enums of one name can have other labels.
	if column.Source.Type == column.Target.Type && types.Source.Family != value.Enum {
		return false
	}
	if types.Source.Family != types.Target.Family {
		return true
	}
	showsWider := func(loss value.Loss) bool { return loss.Grade != value.Edge && loss.Aspect != value.Repertoire }
	if slices.ContainsFunc(pass.Match.Losses(types.Target, types.Source), showsWider) {
		return true
	}
	// On one engine, synonyms have been read into one spelling already.
	areBuiltIn := pass.Source.UserType(column.Source) == nil && pass.Target.UserType(column.Target) == nil
	return pass.Match.SameFamily() && areBuiltIn
}
