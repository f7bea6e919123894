// Package datasail describes DataSail's real-time sync, which has settings and no files.
//
// A change is carried when the vendor's matrix supports it for the task's mode, source and
// target, and the task's policy for that kind of change is to apply it.
package datasail

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Product is DataSail.
var Product = &pipeline.Product{
	Kind:  "datasail",
	Build: build,
	Settings: []string{
		"mode", "create-table", "add-column", "drop-column", "rename-column", "change-type", "columns", "source", "edition",
	},
}

// Fingerprints hash this text, so it is frozen.
const objectMode = "mode=%s"

const variantPairNotOffered = "pair-not-offered"

// What a task can do with a kind of change.
const (
	applyPolicy  = "apply"
	ignorePolicy = "ignore"
	warnPolicy   = "warn"
	failPolicy   = "fail"
)

// policySettings are the kinds of change that have a policy.
var policySettings = []struct {
	kind pipeline.ChangeKind
	key  string
}{
	{kind: pipeline.CreateTable, key: "create-table"},
	{kind: pipeline.AddColumn, key: "add-column"},
	{kind: pipeline.DropColumn, key: "drop-column"},
	{kind: pipeline.RenameColumn, key: "rename-column"},
	{kind: pipeline.Retype, key: "change-type"},
}

// policy is what a task does with one kind of change.
type policy struct {
	key    string
	action string
	// isDefault is set when the key was not given.
	isDefault bool
}

// task is one sync task.
type task struct {
	source pipeline.Side
	mode   string
	// sourceName and targetName are as the matrix has them; targetName is "" with no target.
	sourceName string
	targetName string
	// editionAssumed is set when nothing tells which ByteHouse the target is.
	editionAssumed bool
	// offer is nil for a pair that the matrix lacks.
	offer        *offer
	policies     map[pipeline.ChangeKind]policy
	fixedColumns bool
}

func build(in pipeline.Input) (*pipeline.Pipeline, error) {
	t, err := readTask(in)
	if err != nil {
		return nil, err
	}

	built := &pipeline.Pipeline{
		Applier: "the task",
		Traits: pipeline.Traits{
			Binding: pipeline.ByName,
			Keys:    pipeline.KeyPolicy{PrimaryOnly: true},
			Keyless: pipeline.Unmatched,
		},
		React:     react,
		NameKey:   nameKey,
		Handle:    t.handle,
		Procedure: t.procedure,
	}
	if t.editionAssumed {
		built.Caveats = []schema.Caveat{{
			What: "ByteHouse's edition",
			Why:  "the target has no table to tell it by, so CDW is assumed; give --set edition",
		}}
	}
	if t.offer == nil && t.targetName != "" {
		built.Problems = []pipeline.Problem{t.pairNotOffered()}
	}
	return built, nil
}

func readTask(in pipeline.Input) (*task, error) {
	mode, modeErr := in.Settings.Choice("mode", databaseMode, shardedMode)
	columns, columnsErr := in.Settings.Choice("columns", "all", "fixed")
	source, sourceErr := in.Settings.Choice("source", "", "mysql", "vedb", "postgres")
	edition, editionErr := in.Settings.Choice("edition", "", "cdw", "ce")

	t := &task{
		source:       in.Source,
		mode:         mode,
		sourceName:   in.Source.Title,
		fixedColumns: columns == "fixed",
	}
	if source == "vedb" {
		t.sourceName = veDB
	}
	if in.Target.Dialect != nil {
		t.targetName, t.editionAssumed = nameTarget(in.Target, edition)
	}
	t.offer = findOffer(mode, t.sourceName, t.targetName)

	policiesErr := t.readPolicies(in.Settings)
	if err := errors.Join(modeErr, columnsErr, sourceErr, editionErr, policiesErr); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *task) readPolicies(settings pipeline.Settings) error {
	t.policies = map[pipeline.ChangeKind]policy{}
	var failures []error
	for _, setting := range policySettings {
		defaultAction := ignorePolicy
		if t.offer != nil && slices.Contains(t.offer.appliedByDefault, setting.kind) {
			defaultAction = applyPolicy
		}

		action, err := settings.Choice(setting.key, "", applyPolicy, ignorePolicy, warnPolicy, failPolicy)
		failures = append(failures, err)
		t.policies[setting.kind] = policy{
			key:       setting.key,
			action:    cmp.Or(action, defaultAction),
			isDefault: settings[setting.key] == "",
		}
	}
	return errors.Join(failures...)
}

// nameTarget tells ByteHouse's two editions apart by their table engines, unless the edition is given.
func nameTarget(target pipeline.Side, edition string) (name string, assumed bool) {
	tables := target.Catalog.Tables
	isOfCDW := func(table *schema.Table) bool { return strings.HasPrefix(table.Storage, "Cnch") }
	switch {
	case target.Engine != schema.ByteHouse:
		return target.Title, false
	case edition == "cdw":
		return byteHouseCDW, false
	case edition == "ce":
		return byteHouseCE, false
	case len(tables) == 0:
		return byteHouseCDW, true
	case slices.ContainsFunc(tables, isOfCDW):
		return byteHouseCDW, false
	default:
		return byteHouseCE, false
	}
}

func (t *task) pair() string { return t.sourceName + " to " + t.targetName }

func (t *task) pairNotOffered() pipeline.Problem {
	return pipeline.Problem{
		Kind:     pipeline.CannotCapture,
		Variant:  variantPairNotOffered,
		Doubtful: true,
		Object:   fmt.Sprintf(objectMode, t.mode),
		Source:   t.sourceName,
		Target:   t.targetName,
		Message:  "DataSail's matrix for " + t.mode + " sync does not have " + t.pair() + ", so no schema change is carried.",
		Fix: pipeline.Tell("check on the task's configuration page that the pair is offered, " +
			"and make each change on the target by hand"),
	}
}

func react(fault dialect.Fault, _ *pipeline.Delivery, usual dialect.Reaction) dialect.Reaction {
	if fault == dialect.NoColumn {
		return dialect.Reaction{Silently: "fails the task's writes, or else is dropped"}
	}
	return usual
}

func nameKey(source, _ schema.Name, columns []string) []pipeline.Step {
	return pipeline.Tell("in the task, set %s as the unique key of %s", strings.Join(columns, ", "), source.Name)
}
