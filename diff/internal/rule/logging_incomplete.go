package rule

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// LoggingIncomplete is the rule logging-incomplete.
var LoggingIncomplete = &Rule{
	ID:           "logging-incomplete",
	Summary:      "The source logs, but not every column that is needed",
	Severity:     finding.Error,
	SeverityText: "error; warning if a level that could cover it is unknown, but error for a stale named group",
	Problem: "A named log group is a frozen list. " +
		"After ADD COLUMN on a keyless table, an update of any other column sets the new one to NULL on the target. " +
		"Configured keys, filter columns and large unchanged values can be missing in the same way.",
	Cure:   "Log the missing columns, or all of them.",
	Errors: []string{"OGG-01968", "OGG-01396", "ORA-01403", "ORA-01400"},

	problems: []pipeline.ProblemKind{pipeline.BreaksIdentity},
	server:   checkRowImages,
	table:    checkLoggedColumns,
}

func checkRowImages(pass *Pass) {
	log := pass.Source.Dialect.Log
	if log == nil || pass.Pipeline.TakesPartialRows {
		return
	}
	wrong, _ := log.Server(pass.Source.Catalog)
	for _, setting := range wrong {
		switch {
		case setting.Shortfall == dialect.PartialValues:
			reportSetting(pass, setting, finding.ErrorUnless(!pass.Pipeline.FullRows), finding.Silent)
		case setting.Shortfall != dialect.PartialRows:
		case pass.Pipeline.FullRows:
			reportSetting(pass, setting, finding.Error, finding.Stops)
		default:
			reportSetting(pass, setting, finding.Warning, finding.Silent)
		}
	}
}

func checkLoggedColumns(pass *Pass, facts *match.Facts) {
	t := facts.Table
	missing := facts.Logging.Columns
	switch facts.Logging.Kind {
	case match.LogsTooFew:
		f := unloggedColumns(t, missing)
		f.Severity = finding.ErrorUnless(t.Logged.Doubtful)
		f.Variant = "columns"
		f.Message = fmt.Sprintf("%s has %s, which leaves out %s. %s",
			t.Source.Name, t.Logged.State, list.Few(missing), harmOfUnlogged(t, missing))
		pass.Fix.LogColumns(pass.ReportTable(t, f), t, missing)
	case match.LogOmitsLarge:
		f := unloggedColumns(t, missing)
		f.Severity = finding.Warning
		f.Variant = "large-values"
		f.Message = fmt.Sprintf("%s has %s, so an update leaves out unchanged values of %s from %s. "+
			"The connector sends a placeholder, which an upserting sink stores.",
			t.Source.Name, t.Logged.State, list.Few(missing), t.Logged.LargeFrom)
		logAll := pass.Source.Dialect.Log.Ensure(t.Source, nil)
		pass.Fix.Change(pass.ReportTable(t, f), pass.Source, t.Source, finding.PhaseLogging, logAll...)
	}
}

// unloggedColumns starts a finding on some columns that the log lacks.
func unloggedColumns(t *match.Table, missing []string) finding.Finding {
	return finding.Finding{
		Effect: finding.Silent,
		Source: t.Logged.State,
		Target: fmt.Sprintf(finding.FormatNeeds, list.Few(missing)),
		Basis:  list.InParens(missing),
	}
}

func harmOfUnlogged(t *match.Table, missing []string) string {
	switch {
	case !t.NeedsWholeRow():
		return "An update that leaves them unchanged does not find its row, or slips past a filter."
	case len(missing) > 1:
		return "An update of any other column sets them to NULL on the target."
	}
	return "An update of any other column sets it to NULL on the target."
}
