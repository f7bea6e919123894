// Package finding holds what rules and plans produce: findings, and the steps that fix them.
//
// These are the working forms. They keep typed fields that later stages act on, such as the changes that a
// statement makes. Package diff converts them into the exported types once a run is over.
package finding

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/rowcheck"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/digest"
	"github.com/driftcheck/driftcheck/schema"
)

// Severity is how surely a finding does harm.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

var gravestFirst = []Severity{Error, Warning, Info}

// Compare is negative if s is graver than other.
func (s Severity) Compare(other Severity) int {
	if s == other {
		return 0
	}
	return slices.Index(gravestFirst, s) - slices.Index(gravestFirst, other)
}

// ErrorUnless is Error, or Warning when there is a doubt.
func ErrorUnless(doubtful bool) Severity {
	if doubtful {
		return Warning
	}
	return Error
}

// Effect is how a finding's harm shows.
type Effect string

// The effects.
const (
	Silent  Effect = "silent"
	Stops   Effect = "stops"
	Unknown Effect = "unknown"
	Slow    Effect = "slow"
	None    Effect = "none"
)

var worstFirst = []Effect{Silent, Stops, Unknown, Slow, None}

// Compare is negative if e is worse than other.
func (e Effect) Compare(other Effect) int {
	if e == other {
		return 0
	}
	return slices.Index(worstFirst, e) - slices.Index(worstFirst, other)
}

// Finding is one cause of harm, or one harmless difference.
type Finding struct {
	Rule     string
	Severity Severity
	// Effect may be left out of an Info finding, and is then None.
	Effect Effect
	// Variant tells the causes within one rule apart, so that a report folds only like with like.
	Variant string
	// Rows, Samples and Cause are those of a finding on rows. Cause is the rule whose finding explains them, or "".
	Rows    int64
	Samples []rowcheck.Sample
	Cause   string

	// Schema, Table and Column are the source's names, or the target's for what only it has.
	Schema      string
	Table       string
	Column      string
	TargetTable string
	// Object is a process, partition, constraint or setting.
	Object string

	// Source and Target are the two facts that were compared: text from a catalog, or a constant of fact.go.
	Source string
	Target string
	// Basis is what the facts leave out for brevity, so that the fingerprint changes with it.
	Basis string

	Message string
	// Example is a source value that would not survive.
	Example string
	// Probe counts the rows at risk.
	Probe    *schema.Probe
	Fix      []Step
	Location schema.Location
}

// Fingerprint covers the rule, the names and the facts. Baselines store it, so its recipe is frozen.
func (f *Finding) Fingerprint() string {
	return digest.Strings(f.Rule, f.Schema, f.Table, f.Column, f.TargetTable, f.Object, f.Source, f.Target+f.Basis)
}

// TableName returns the qualified name of the finding's table.
func (f *Finding) TableName() schema.Name {
	return schema.Name{Schema: f.Schema, Name: f.Table}
}

// SetFact states the fact of one side.
func (f *Finding) SetFact(side pipeline.Place, fact string) {
	if side == pipeline.OnSource {
		f.Source = fact
	} else {
		f.Target = fact
	}
}

// AddFix appends steps to the finding's fix.
func (f *Finding) AddFix(steps ...Step) {
	f.Fix = append(f.Fix, steps...)
}

// Caveats gathers what was not checked, each thing once.
type Caveats struct {
	list []schema.Caveat
	seen map[schema.Caveat]bool
}

// Add notes that something was not checked.
func (c *Caveats) Add(what, why string) {
	c.Keep(schema.Caveat{What: what, Why: why})
}

// Keep is Add for a caveat that may have a topic.
func (c *Caveats) Keep(caveat schema.Caveat) {
	if c.seen[caveat] {
		return
	}
	if c.seen == nil {
		c.seen = map[schema.Caveat]bool{}
	}
	c.seen[caveat] = true
	c.list = append(c.list, caveat)
}

// List returns the caveats in the order in which they were first added.
func (c *Caveats) List() []schema.Caveat {
	return c.list
}
