package rule

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

var keyNotUnique = &Rule{
	ID:           "key-not-unique",
	Summary:      "A configured key that no constraint backs",
	Severity:     finding.Warning,
	SeverityText: "warning",
	Problem: "Nobody checks that a key named in the pipeline is unique. " +
		"Where its values repeat, an update changes whichever row comes first.",
	Cure: "Run the probe, then back the key with a unique constraint.",

	table: checkConfiguredKey,
}

func checkConfiguredKey(pass *Pass, facts *match.Facts) {
	t := facts.Table
	key := t.Key
	backsIt := func(declared match.UniqueKey) bool {
		columns := declared.PlainColumns()
		return declared.Where == "" && len(columns) > 0 && list.HasAll(key.Columns, columns)
	}
	if !key.IsConfigured() || slices.ContainsFunc(match.UniqueKeys(t.Source), backsIt) {
		return
	}

	f := pass.ReportTable(t, finding.Finding{
		Severity: finding.Warning,
		Effect:   finding.Silent,
		Object:   key.Setting,
		Source:   key.String(),
		Message: fmt.Sprintf("%s names %s as the key, and no constraint makes that unique. "+
			"Where values repeat, an update changes the wrong row.", key.Setting, key),
		Probe: t.CountRepeats(key.Columns),
	})
	unique := change.AddConstraint{Constraint: schema.Constraint{Kind: schema.Unique, Columns: key.Columns}}
	pass.Fix.Suggest(f, pass.Source, t.Source, "if the probe counts 0", unique)
}
