package diff

import (
	"errors"

	"github.com/driftcheck/driftcheck/diff/internal/exact"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/schema"
)

// Definitions is an object as the two sides of an exact comparison define it. A side that lacks it has "".
type Definitions struct {
	Name           schema.Name
	Source, Target string
}

func compareExactly(source, target *schema.Catalog, options Options) (*Report, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	if len(options.Pipeline.Inputs) > 0 || len(options.Mappings) > 0 || options.Cutover {
		return nil, errors.New("an exact comparison is of two schemas alone; it takes no pipeline, no mapping and no cutover")
	}

	sides := describeSides(source, target)
	defer sides.wait()

	comparison, err := match.Prepare(source, target, options.forMatch())
	if err != nil {
		return nil, err
	}
	report := newReport(options)
	report.lookedAt = comparison.LookedAt()
	result, err := exact.Run(comparison, rule.Options{Off: options.rulesOff()})
	if err != nil {
		return nil, err
	}

	report.Findings = exportFindings(result.Findings, comparison.Source.Dialect, options)
	report.NotChecked = append(report.NotChecked, result.NotChecked.List()...)
	report.Summary = Summary{Tables: result.Tables, Columns: result.Columns}
	report.rankAndCount()
	for _, name := range result.Schemas {
		if len(options.Tables) == 0 {
			report.Settings.Scope = append(report.Settings.Scope, schema.Name{Schema: name, Name: "*"}.String())
		}
	}
	for _, texts := range result.Texts {
		report.Definitions = append(report.Definitions, Definitions(texts))
	}

	sides.putIn(report)
	report.holdBackGuesses()
	return report, nil
}
