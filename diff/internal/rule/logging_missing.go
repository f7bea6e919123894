package rule

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
)

var loggingMissing = &Rule{
	ID:           "logging-missing",
	Summary:      "The source does not log what identifies a row",
	Severity:     finding.Error,
	SeverityText: "error; warning if a level that could cover it is unknown",
	Problem: "Capture reads the log. " +
		"Without supplemental logging, a replica identity or row-based binary logging, an update does not say which " +
		"row it is for; an unlogged table leaves no trace at all.",
	Cure:   "Turn the logging on, on the source. It covers only later changes, so copy the affected tables again.",
	Errors: []string{"OGG-01967", "ORA-01403", "SQLSTATE 55000"},

	problems: []pipeline.ProblemKind{pipeline.NotLogged},

	server: checkServerLogs,
	table:  checkTableLogs,
}

func checkServerLogs(pass *Pass) {
	log := pass.Source.Dialect.Log
	if log == nil {
		return
	}
	wrong, unknown := log.Server(pass.Source.Catalog)
	for _, setting := range unknown {
		if !setting.OfTables || !pipelineShowsLogging(pass) {
			pass.NotChecked(setting.What, setting.Why)
		}
	}
	for _, setting := range wrong {
		lacksRows := setting.Shortfall == dialect.NoRows && !pass.Pipeline.ReplaysStatements
		if setting.Shortfall == dialect.NoChanges || lacksRows {
			reportSetting(pass, setting, finding.Error, finding.Stops)
		}
	}
}

// pipelineShowsLogging reports whether the pipeline's own files say how the tables are logged.
func pipelineShowsLogging(pass *Pass) bool {
	tables := pass.Match.Tables
	return len(tables) > 0 && pass.Pipeline.Logged(tables[0].Source, dialect.Logged{}).Known
}

func reportSetting(pass *Pass, setting dialect.Setting, severity finding.Severity, effect finding.Effect) {
	f := pass.Report(finding.Finding{
		Severity: severity,
		Effect:   effect,
		Object:   setting.Name,
		Source:   setting.Is,
		Message:  fmt.Sprintf("%s is %s, and should be %s. %s", setting.Name, setting.Is, setting.Should, setting.Consequence),
	})
	if setting.Fix == nil {
		pass.Fix.Advise(f, setting.Advice)
	} else {
		pass.Fix.Change(f, pass.Source, nil, finding.PhaseServer, setting.Fix)
	}
}

func checkTableLogs(pass *Pass, facts *match.Facts) {
	t := facts.Table
	switch facts.Logging.Kind {
	case match.LogBypassed:
		f := pass.ReportTable(t, finding.Finding{
			Severity: finding.ErrorUnless(t.Logged.BypassDoubtful),
			Effect:   finding.Silent,
			Source:   finding.FactNotLogged,
			Message:  t.Logged.Bypass,
		})
		pass.Fix.Change(f, pass.Source, t.Source, finding.PhaseLogging, t.Logged.BypassFix)
	case match.LogsNoKey:
		reportNoKeyLogged(pass, t, facts.Logging.Columns)
	}
}

func reportNoKeyLogged(pass *Pass, t *match.Table, missing []string) {
	logged := t.Logged
	effect := finding.Stops
	harm := "An update does not say which row it is for."
	switch {
	case logged.RefusesWrites:
		harm = "Once the table is published, the source refuses every UPDATE and DELETE on it."
	case pass.Pipeline.FullRows:
		effect = finding.Silent
		harm = "An update carries only the columns that changed."
	}
	if logged.Doubtful {
		harm += " Logging on the schema or database, which is unknown, could cover it."
	}

	f := pass.ReportTable(t, finding.Finding{
		Severity: finding.ErrorUnless(logged.Doubtful),
		Effect:   effect,
		Source:   logged.State,
		Message:  fmt.Sprintf("%s has %s, so no key is logged. %s", t.Source.Name, logged.State, harm),
	})
	pass.Fix.LogColumns(f, t, missing)
}
