// Package datasail describes DataSail's real-time sync, which has settings and no files.
package datasail

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Product is DataSail.
var Product = &pipeline.Product{Kind: "datasail", Build: build,
	Settings: []string{"mode", "create-table", "add-column", "drop-column", "rename-column", "change-type", "columns", "source", "edition"}}

// policyKeys names the setting for each kind of change that has a policy.
var policyKeys = map[pipeline.Kind]string{pipeline.CreateTable: "create-table", pipeline.AddColumn: "add-column", pipeline.DropColumn: "drop-column",
	pipeline.RenameColumn: "rename-column", pipeline.Retype: "change-type"}

type task struct {
	pipeline.Input
	mode, from, to string
	// link is zero for a pair that the matrix lacks.
	link         link
	policies     map[pipeline.Kind]string
	fixedColumns bool
}

func build(in pipeline.Input) (*pipeline.Pipeline, error) {
	mode, modeErr := in.Settings.Choice("mode", "database", "sharded")
	columns, columnsErr := in.Settings.Choice("columns", "all", "fixed")
	source, sourceErr := in.Settings.Choice("source", "", "mysql", "vedb", "postgres")
	edition, editionErr := in.Settings.Choice("edition", "", "cdw", "ce")
	t := &task{Input: in, mode: mode, from: in.Source.Title, fixedColumns: columns == "fixed", policies: map[pipeline.Kind]string{}}
	flow := &pipeline.Pipeline{Applier: "the task", React: react, Handle: t.handle, Procedure: t.procedure,
		NameKey: func(source, _ schema.Name, columns []string) []pipeline.Step {
			return pipeline.Tell("in the task, set %s as the unique key of %s", strings.Join(columns, ", "), source.Name)
		},
		Traits: pipeline.Traits{Binding: pipeline.ByName, Keys: pipeline.KeyPolicy{PrimaryOnly: true}, Keyless: pipeline.Unmatched}}
	if source == "vedb" {
		t.from = veDB
	}
	if in.Target.Dialect != nil {
		t.to = targetName(in.Target, edition, flow)
	}
	if at := slices.IndexFunc(matrices[mode], func(l link) bool { return l.target == t.to && slices.Contains(l.sources, t.from) }); at >= 0 {
		t.link = matrices[mode][at]
	} else if t.to != "" && modeErr == nil {
		flow.Problems = []pipeline.Problem{{Kind: pipeline.CannotCapture, Doubtful: true, Object: "mode=" + mode, Source: t.from, Target: t.to,
			Message: "DataSail's matrix for " + mode + " sync does not have " + t.pair() + ", so no schema change is carried.",
			Fix:     pipeline.Tell("check on the task's configuration page that the pair is offered, and make each change on the target by hand")}}
	}
	failures := []error{modeErr, columnsErr, sourceErr, editionErr}
	for _, kind := range []pipeline.Kind{pipeline.CreateTable, pipeline.AddColumn, pipeline.DropColumn, pipeline.RenameColumn, pipeline.Retype} {
		policy, err := in.Settings.Choice(policyKeys[kind], "", "apply", "ignore", "warn", "fail")
		t.policies[kind] = cmp.Or(policy, dialect.When(slices.Contains(t.link.byDefault, kind), "apply"), "ignore")
		failures = append(failures, err)
	}
	return flow, errors.Join(failures...)
}

func (t *task) pair() string { return t.from + " to " + t.to }

// targetName tells ByteHouse's two editions apart by their table engines.
func targetName(target pipeline.Side, edition string, flow *pipeline.Pipeline) string {
	has := func(prefix string) bool {
		return slices.ContainsFunc(target.Catalog.Tables, func(t *schema.Table) bool { return strings.HasPrefix(t.Storage, prefix) })
	}
	switch {
	case target.Engine != schema.ByteHouse:
		return target.Title
	case edition == "cdw" || edition == "" && has("Cnch"):
		return cdw
	case edition == "ce" || len(target.Catalog.Tables) > 0:
		return ce
	}
	flow.Caveats = append(flow.Caveats, schema.Caveat{What: "ByteHouse's edition", Why: "the target has no table to tell it by, so CDW is assumed; give --set edition"})
	return cdw
}

func react(f dialect.Fault, _ *pipeline.Delivery, usual dialect.Reaction) dialect.Reaction {
	if f == dialect.NoColumn {
		return dialect.Reaction{Silently: "fails the task's writes, or else is dropped"}
	}
	return usual
}
