package diff

import (
	"fmt"
	"slices"
	"time"

	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/schema"
)

// Report is the result of a check, in the shape of the JSON output. One that is decoded from JSON gives the
// same Script and Probes. It lacks only Drifted, the catalogs, and what a baseline needs to call an entry stale.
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
	// Outage and Runbook come from Plan too.
	Outage  *Outage  `json:"outage,omitempty"`
	Runbook *Runbook `json:"runbook,omitempty"`
	// Verified comes from a Verification.
	Verified []Verified `json:"verified,omitzero"`
	// Stops comes from Diagnose, with Steps. It is empty, and not nil, if no stop stands.
	Stops []Stop `json:"stops,omitzero"`
	// Restart comes from Replay, and Chain from CheckpointStatus.
	Restart *Restart `json:"restart,omitempty"`
	Chain   *Chain   `json:"chain,omitempty"`
	// Streams has the subscriptions, slots and channels that were found on the servers.
	Streams []Stream `json:"streams,omitempty"`
	// Routes has a row for each source table when the pipeline's files were read.
	Routes []Route `json:"routes,omitempty"`
	// Drifted holds the tables that have findings, for formats that show definitions.
	Drifted []Match `json:"-"`
	// Definitions takes the place of Drifted in an exact comparison.
	Definitions []Definitions `json:"-"`

	// A baseline needs to know what was looked for: lookedAt tests a table, and severities is Options.Rules.
	lookedAt   func(schema.Name) bool
	severities map[string]Severity
}

// Kind is the question that a report answers.
type Kind string

// The kinds of report. Later releases may add some.
const (
	KindCompare    Kind = "compare"
	KindCheck      Kind = "check"
	KindPlan       Kind = "plan"
	KindReplay     Kind = "replay"
	KindCheckpoint Kind = "checkpoint"
	KindDiagnosis  Kind = "diagnose"
	KindVerify     Kind = "verify"
	// KindUnchecked is a pair of a fleet that could not be checked.
	KindUnchecked Kind = "unchecked"
)

// Kind says which function made the report, and so which of its parts are set.
func (r *Report) Kind() Kind {
	switch {
	case r.Error != "":
		return KindUnchecked
	case r.Changes != nil:
		return KindPlan
	case r.Verified != nil:
		return KindVerify
	case r.Stops != nil:
		return KindDiagnosis
	case r.Restart != nil:
		return KindReplay
	case r.Chain != nil:
		return KindCheckpoint
	case r.Target == nil:
		return KindCheck
	}
	return KindCompare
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

// The values of a Route's stages.
const (
	RouteYes        = "yes"
	RouteNo         = "NO"
	RouteExcluded   = "excluded"
	RouteNotChecked = "-"
)

// Route says how far one source table gets. Each stage is RouteYes or another of those constants.
type Route struct {
	Schema   string `json:"schema,omitempty"`
	Table    string `json:"table"`
	Captured string `json:"captured"`
	Pumped   string `json:"pumped"`
	Mapped   string `json:"mapped"`
	InTarget string `json:"in_target"`
	Logged   string `json:"logged"`
}

// Stream is a subscription, a replication slot or a replica's channel. What is not known is nil.
type Stream struct {
	Name string `json:"name"`
	// Kind is "subscription", "slot" or "channel".
	Kind    string `json:"kind"`
	Running bool   `json:"running"`
	// LagSeconds and LagBytes say how far it is behind, and RetainedBytes how much log the source keeps for it.
	LagSeconds    *int64 `json:"lag_seconds,omitempty"`
	LagBytes      *int64 `json:"lag_bytes,omitempty"`
	RetainedBytes *int64 `json:"retained_bytes,omitempty"`
}

// Match is a source table and its target. Either may be nil.
type Match struct {
	Source, Target *schema.Table
	// Columns gives, for each source column, the index of its target column or -1.
	Columns []int
}

// Failed reports whether a finding is at or above Settings.FailOn, or the pair could not be checked.
func (r *Report) Failed() bool {
	fails := func(f Finding) bool { return f.Severity.compare(r.Settings.FailOn) <= 0 }
	return r.Error != "" || slices.ContainsFunc(r.Findings, fails)
}

// Probes returns the probes of the findings, for introspect.Probe to run.
func (r *Report) Probes() []schema.Probe {
	var probes []schema.Probe
	for i := range r.Findings {
		if probe := r.Findings[i].ProbeSpec; probe != nil {
			probes = append(probes, *probe)
		}
	}
	return probes
}

// SetCounts takes one count for each of Probes, in its order. Rows at risk make
// a finding an error and rank it first. A count of zero lowers nothing, since
// tomorrow's rows are not there yet.
func (r *Report) SetCounts(counts []schema.Count) {
	for i := range r.Findings {
		if f := &r.Findings[i]; f.ProbeSpec != nil && len(counts) > 0 {
			r.setCount(f, counts[0])
			counts = counts[1:]
		}
	}
	r.rankAndCount()
}

func (r *Report) setCount(f *Finding, count schema.Count) {
	if count.Err != nil {
		why := option.WithFlags(count.Err)
		f.ProbeNote = "not counted: " + why
		r.addNotChecked("rows at risk in "+f.Table, why)
		return
	}

	f.RowsAtRisk = &count.Rows
	if count.Rows > 0 {
		f.Severity = Error
	}
	if f.ProbeSpec != nil && f.ProbeSpec.Partial {
		f.ProbeNote = "only the start of each long value was examined"
		r.addNotChecked("rows at risk in "+f.Table, f.ProbeNote)
	}
	if count.Sampled > 0 {
		f.ProbeNote = fmt.Sprintf("only the first %d rows were read", count.Sampled)
		r.addNotChecked("rows at risk in "+f.Table, f.ProbeNote)
	}
}

func (r *Report) addNotChecked(what, why string) {
	if caveat := (schema.Caveat{What: what, Why: why}); !slices.Contains(r.NotChecked, caveat) {
		r.NotChecked = append(r.NotChecked, caveat)
	}
}

// rankAndCount brings the order and the summary up to date with the findings.
func (r *Report) rankAndCount() {
	rank(r.Findings)
	counts := map[Severity]int{}
	for i := range r.Findings {
		counts[r.Findings[i].Severity]++
	}
	r.Summary.Error = counts[Error]
	r.Summary.Warning = counts[Warning]
	r.Summary.Info = counts[Info]
}
