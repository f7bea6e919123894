package diff

import (
	"cmp"
	"slices"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/schema"
)

// Severity is how surely a finding does harm.
type Severity string

// The severities. Never and Off are settings, not severities of a finding.
const (
	// Error is harm from an ordinary write on the source.
	Error Severity = "error"
	// Warning is harm from a workload or setting that driftcheck cannot see.
	Warning Severity = "warning"
	// Info is a harmless difference.
	Info Severity = "info"
	// Never, as Options.FailOn, fails on nothing.
	Never Severity = "never"
	// Off, in Options.Rules, switches a rule off.
	Off Severity = "off"
)

func (s Severity) isOfFinding() bool {
	return s == Error || s == Warning || s == Info
}

// compare is negative if s is graver than other. Never is graver than any finding.
func (s Severity) compare(other Severity) int {
	return finding.Severity(s).Compare(finding.Severity(other))
}

// Effect is how a finding's harm shows.
type Effect string

// The effects, worst first.
const (
	// Silent means that data goes wrong while everything keeps running.
	Silent Effect = "silent"
	// Stops means that replication halts, or the write fails on the source.
	Stops   Effect = "stops"
	Unknown Effect = "unknown"
	Slow    Effect = "slow"
	None    Effect = "none"
)

// compare is negative if e is worse than other.
func (e Effect) compare(other Effect) int {
	return finding.Effect(e).Compare(finding.Effect(other))
}

// Finding is one cause of harm, or one harmless difference.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Effect   Effect   `json:"effect"`
	// Variant tells the causes within one rule apart, where it has several, such as "length" and "scale".
	Variant string `json:"variant,omitempty"`
	// Schema, Table and Column are the source's names, or the target's for what only it has.
	Schema      string `json:"schema,omitempty"`
	Table       string `json:"table,omitempty"`
	Column      string `json:"column,omitempty"`
	TargetTable string `json:"target_table,omitempty"`
	// Object is a process, partition, constraint or setting.
	Object string `json:"object,omitempty"`
	// Source and Target are the two facts that were compared.
	Source  string `json:"source,omitempty"`
	Target  string `json:"target,omitempty"`
	Message string `json:"message"`
	// Example is a source value that would not survive.
	Example string `json:"example,omitempty"`
	// Probe is a query for the source that counts the rows at risk, and ProbeSpec what it is built from.
	Probe      string        `json:"probe,omitempty"`
	ProbeSpec  *schema.Probe `json:"probe_spec,omitempty"`
	RowsAtRisk *int64        `json:"rows_at_risk,omitempty"`
	// Rows counts those of a finding of Verify, and Keys has the first few. Values has an item for each of those, on request.
	Rows   int64      `json:"rows,omitempty"`
	Keys   [][]string `json:"keys,omitempty"`
	Values []Values   `json:"values,omitempty"`
	// Cause is the rule whose finding explains them.
	Cause string `json:"cause,omitempty"`
	// ProbeNote says why the count is missing or partial.
	ProbeNote string          `json:"probe_note,omitempty"`
	Fix       []Step          `json:"fix,omitempty"`
	Location  schema.Location `json:"location,omitzero"`
	// Fingerprint covers the rule, the names and the two facts; never wording or a line.
	Fingerprint string `json:"fingerprint"`
}

// Subject names what the finding is about, as schema.table.column or its object.
func (f *Finding) Subject() string {
	table := schema.Name{Schema: f.Schema, Name: f.Table}.String()
	switch {
	case f.Table == "":
		return cmp.Or(f.Object, f.Location.String())
	case f.Column != "":
		return table + "." + f.Column
	}
	return table
}

// rowsAtRisk is zero if they were not counted.
func (f *Finding) rowsAtRisk() int64 {
	if f.RowsAtRisk == nil {
		return 0
	}
	return *f.RowsAtRisk
}

// rank sorts findings, worst first: by severity, then whether rows are at risk, then effect, then the number of rows.
func rank(findings []Finding) {
	// A finding is too large to move about, so this sorts their indexes.
	indexes := make([]int, len(findings))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortFunc(indexes, func(i, j int) int {
		a := &findings[i]
		b := &findings[j]
		return cmp.Or(
			a.Severity.compare(b.Severity),
			cmp.Compare(min(b.rowsAtRisk(), 1), min(a.rowsAtRisk(), 1)),
			a.Effect.compare(b.Effect),
			cmp.Compare(b.rowsAtRisk(), a.rowsAtRisk()),
			cmp.Compare(i, j),
		)
	})

	rearrange(findings, indexes)
}

// rearrange moves to each place the finding whose index stands there, with no second copy of the list.
func rearrange(findings []Finding, indexes []int) {
	for start := range indexes {
		displaced := findings[start]
		place := start
		for indexes[place] != start {
			next := indexes[place]
			findings[place] = findings[next]
			indexes[place] = place
			place = next
		}
		findings[place] = displaced
		indexes[place] = place
	}
}
