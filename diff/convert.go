package diff

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/program/version"
	"github.com/driftcheck/driftcheck/schema"
)

// Conversion of the internal packages' results into the exported types.

const reportFormatVersion = 1

// newReport starts a report with no findings. Its lists are not nil, so that JSON always has them.
func newReport(options Options) *Report {
	return &Report{
		FormatVersion: reportFormatVersion,
		ToolVersion:   version.String(),
		Settings:      options.settings(),
		Findings:      []Finding{},
		NotChecked:    []schema.Caveat{},
		severities:    options.Rules,
	}
}

// reportOf converts what the rules found. The caller adds the two sides.
func reportOf(result *rule.Result, options Options) *Report {
	report := newReport(options)
	report.Settings.Pipeline = result.Comparison.Pipeline.Kind
	report.Findings = exportFindings(result.Findings, result.Comparison.Source.Dialect, options)
	report.NotChecked = append(report.NotChecked, result.NotChecked.List()...)
	report.rankAndCount()
	for _, process := range result.Processes {
		report.Streams = append(report.Streams, Stream(process))
	}

	var tables []*match.Table
	for _, t := range result.Tables {
		tables = append(tables, t.Table)
		if !t.Table.Route.Excluded {
			report.Summary.Tables++
			report.Summary.Columns += len(t.Table.Source.Columns)
		}
		if t.Health != nil {
			report.Routes = append(report.Routes, exportRoute(t.Table.Source, t.Health))
		}
	}
	report.Settings.Scope = scopeOf(tables, options)
	for _, drift := range result.Drifted {
		report.Drifted = append(report.Drifted, Match(drift))
	}
	return report
}

// scopeOf returns the globs that were asked for or, with none, one for each schema that was looked at.
func scopeOf(tables []*match.Table, options Options) []string {
	scope := append([]string{}, options.Tables...)
	if len(scope) > 0 {
		return scope
	}
	seen := map[string]bool{}
	for _, t := range tables {
		if name := t.Source.Schema; !seen[name] {
			seen[name] = true
			scope = append(scope, schema.Name{Schema: name, Name: "*"}.String())
		}
	}
	return scope
}

// exportFindings gives the findings the severities that the options ask for. The source writes their probes, if any has one.
func exportFindings(found []*finding.Finding, source *dialect.Dialect, options Options) []Finding {
	findings := make([]Finding, len(found))
	for i, f := range found {
		findings[i] = exportFinding(f)
		findings[i].Severity = cmp.Or(options.Rules[f.Rule], Severity(f.Severity))
		if f.Probe != nil {
			findings[i].Probe = source.CountQuery(*f.Probe, 0)
		}
	}
	return findings
}

func exportFinding(f *finding.Finding) Finding {
	exported := Finding{
		Rule:        f.Rule,
		Severity:    Severity(f.Severity),
		Effect:      Effect(f.Effect),
		Variant:     f.Variant,
		Schema:      f.Schema,
		Table:       f.Table,
		Column:      f.Column,
		TargetTable: f.TargetTable,
		Object:      f.Object,
		Source:      f.Source,
		Target:      f.Target,
		Message:     f.Message,
		Example:     f.Example,
		ProbeSpec:   f.Probe,
		Location:    f.Location,
		Fingerprint: f.Fingerprint(),
		Rows:        f.Rows,
		Cause:       f.Cause,
	}
	exported.addSamples(f.Samples)
	exported.Fix = slices.Grow(exported.Fix, len(f.Fix))
	for _, step := range f.Fix {
		exported.Fix = append(exported.Fix, exportFixStep(step))
	}
	return exported
}

func exportRoute(t *schema.Table, health *match.Health) Route {
	return Route{
		Schema:   t.Schema,
		Table:    t.Name,
		Captured: exportAnswer(health.Captured),
		Pumped:   exportAnswer(health.Pumped),
		Mapped:   exportAnswer(health.Mapped),
		InTarget: exportAnswer(health.InTarget),
		Logged:   exportAnswer(health.Logged),
	}
}

func exportAnswer(answer match.Answer) string {
	switch answer {
	case match.Yes:
		return RouteYes
	case match.No:
		return RouteNo
	case match.Excluded:
		return RouteExcluded
	}
	return RouteNotChecked
}

func describeSide(cat *schema.Catalog) *Side {
	if cat == nil {
		return nil
	}
	return &Side{
		Name:     cat.Name,
		Engine:   cat.Engine,
		Version:  cat.Version,
		ReadAt:   cat.ReadAt,
		Position: cat.Position,
		Hash:     catalog.Hash(cat),
		Catalog:  cat,
	}
}
