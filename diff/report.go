// Package diff says what replication between two catalogs will lose, corrupt or
// stop on. It uses no network, clock or environment: the same input gives the
// same report.
package diff

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/program/version"
	"github.com/driftcheck/driftcheck/internal/text/digest"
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

func (s Severity) rank() int { return slices.Index([]Severity{Never, Error, Warning, Info}, s) }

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

func (e Effect) rank() int { return slices.Index([]Effect{Silent, Stops, Unknown, Slow, None}, e) }

// Report is the result of a check, in the shape of the JSON output.
type Report struct {
	FormatVersion int    `json:"format_version"`
	ToolVersion   string `json:"tool_version"`
	// Name is the pair's, in a fleet. Error says why it could not be checked.
	Name     string   `json:"name,omitempty"`
	Error    string   `json:"error,omitempty"`
	Source   *Side    `json:"source,omitempty"`
	Target   *Side    `json:"target,omitempty"`
	Settings Settings `json:"settings"`
	Summary  Summary  `json:"summary"`
	// Findings are ranked, worst first.
	Findings   []Finding       `json:"findings"`
	NotChecked []schema.Caveat `json:"not_checked"`
	// Accepted holds the findings that a baseline accepts.
	Accepted []Accepted `json:"accepted,omitempty"`
	// Changes, Steps and Existing come from Plan. Existing holds the findings that the
	// touched tables have already; they do not count towards Failed.
	Changes  []Change  `json:"changes,omitzero"`
	Steps    []Step    `json:"steps,omitzero"`
	Existing []Finding `json:"existing,omitzero"`
	// Restart comes from Replay, and Chain from CheckpointStatus.
	Restart *Restart `json:"restart,omitempty"`
	Chain   *Chain   `json:"chain,omitempty"`
	// Routes has a row for each source table when the pipeline's files were read.
	Routes []Route `json:"routes,omitempty"`
	// Drifted holds the tables that have findings, for formats that show definitions.
	Drifted []Match `json:"-"`

	// A baseline needs to know what was looked for: covers is the scope, and severities is Options.Rules.
	covers     func(schema.Name) bool
	severities map[string]Severity
}

// Side says what was read.
type Side struct {
	Name     string        `json:"name"`
	Engine   schema.Engine `json:"engine"`
	Version  string        `json:"version,omitempty"`
	ReadAt   time.Time     `json:"read_at,omitzero"`
	Position string        `json:"position,omitempty"`
	// Hash changes when any definition does.
	Hash    string          `json:"hash"`
	Catalog *schema.Catalog `json:"-"`
}

// Summary counts the source's tables and columns in scope, and the findings.
type Summary struct {
	Tables   int `json:"tables"`
	Columns  int `json:"columns"`
	Error    int `json:"error"`
	Warning  int `json:"warning"`
	Info     int `json:"info"`
	Accepted int `json:"accepted"`
}

// Finding is one cause of harm, or one harmless difference.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Effect   Effect   `json:"effect"`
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
	// Probe is a query for the source that counts the rows at risk.
	Probe      string `json:"probe,omitempty"`
	RowsAtRisk *int64 `json:"rows_at_risk,omitempty"`
	// ProbeNote says why the count is missing or partial.
	ProbeNote string          `json:"probe_note,omitempty"`
	Fix       []Step          `json:"fix,omitempty"`
	Location  schema.Location `json:"location,omitzero"`
	// Fingerprint covers the rule, the names and the two facts; never wording or a line.
	Fingerprint string `json:"fingerprint"`

	probe *schema.Probe
	// basis holds what the facts leave out for brevity, so that the fingerprint changes with it.
	basis string
}

// Step is a statement, command or instruction.
type Step struct {
	// On is "source", "target", "ggsci" or "operator".
	On  string `json:"on"`
	Run string `json:"run"`
	Why string `json:"why,omitempty"`
	// Hazard says what it locks, rewrites or leaves to be done.
	Hazard string `json:"hazard,omitempty"`
	Verify string `json:"verify,omitempty"`
	Undo   string `json:"undo,omitempty"`
	// Manual is set when a person has to choose or adapt it; a script only shows it.
	Manual bool `json:"manual,omitempty"`
	// Destructive is set when it can destroy data.
	Destructive bool `json:"destructive,omitempty"`

	phase  phase
	serial int
	// head is the statement's Head.
	head string
}

// Route says how far one source table gets. Each stage is "yes", "NO", "excluded" or "-" for not checked.
type Route struct {
	Schema   string `json:"schema,omitempty"`
	Table    string `json:"table"`
	Captured string `json:"captured"`
	Pumped   string `json:"pumped"`
	Mapped   string `json:"mapped"`
	InTarget string `json:"in_target"`
	Logged   string `json:"logged"`
}

// Match is a source table and its target. Either may be nil.
type Match struct {
	Source, Target *schema.Table
	// Columns gives, for each source column, the index of its target column or -1.
	Columns []int
}

func newReport(failOn Severity) *Report {
	return &Report{FormatVersion: 1, ToolVersion: version.String(), Findings: []Finding{}, NotChecked: []schema.Caveat{},
		Settings: Settings{Scope: []string{}, RulesOff: []string{}, FailOn: cmp.Or(failOn, Error)}}
}

func describeSide(cat *schema.Catalog) *Side {
	if cat == nil {
		return nil
	}
	return &Side{Name: cat.Name, Engine: cat.Engine, Version: cat.Version, ReadAt: cat.ReadAt, Position: cat.Position, Hash: catalog.Hash(cat), Catalog: cat}
}

// Unchecked is the report of a pair that could not be checked, for its place in a fleet.
func Unchecked(name, why string) *Report {
	r := newReport(Error)
	r.Name, r.Error = name, why
	return r
}

// Failed reports whether a finding is at or above Settings.FailOn, or the pair could not be checked.
func (r *Report) Failed() bool {
	return r.Error != "" || slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity.rank() <= r.Settings.FailOn.rank() })
}

// Subject names what the finding is about, as schema.table.column or its object.
func (f *Finding) Subject() string {
	name := schema.Name{Schema: f.Schema, Name: f.Table}.String()
	switch {
	case f.Table == "":
		return cmp.Or(f.Object, f.Location.String())
	case f.Column != "":
		return name + "." + f.Column
	}
	return name
}

func (f *Finding) fingerprint() string {
	return digest.Strings(f.Rule, f.Schema, f.Table, f.Column, f.TargetTable, f.Object, f.Source, f.Target+f.basis)
}

// settle ranks and counts the findings.
func (r *Report) settle() {
	rank(r.Findings)
	counts := map[Severity]int{}
	for i := range r.Findings {
		counts[r.Findings[i].Severity]++
	}
	r.Summary.Error, r.Summary.Warning, r.Summary.Info = counts[Error], counts[Warning], counts[Info]
}

// rank sorts by index, because a finding is too large to move about.
func rank(findings []Finding) {
	type key struct {
		index, severity, effect int
		rows                    int64
	}
	keys := make([]key, len(findings))
	for i := range findings {
		f := &findings[i]
		if keys[i] = (key{index: i, severity: f.Severity.rank(), effect: f.Effect.rank()}); f.RowsAtRisk != nil {
			keys[i].rows = *f.RowsAtRisk
		}
	}
	slices.SortFunc(keys, func(a, b key) int {
		return cmp.Or(a.severity-b.severity, cmp.Compare(min(b.rows, 1), min(a.rows, 1)), a.effect-b.effect, cmp.Compare(b.rows, a.rows), a.index-b.index)
	})
	unsorted := slices.Clone(findings)
	for i, k := range keys {
		findings[i] = unsorted[k.index]
	}
}

func (r *Report) notChecked(what, why string, args ...any) {
	if caveat := (schema.Caveat{What: what, Why: fmt.Sprintf(why, args...)}); !slices.Contains(r.NotChecked, caveat) {
		r.NotChecked = append(r.NotChecked, caveat)
	}
}
