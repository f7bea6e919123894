package report

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/plain"
)

// metric is a gauge. Each of its samples also gets the pair's name as a label.
type metric struct {
	name string
	help string
	// evenUnchecked keeps it for a pair that could not be checked. The counts of such a pair must not read as zeros.
	evenUnchecked bool
	collect       func(r *diff.Report) []sample
}

type sample struct {
	value  int64
	labels []label
}

type label struct {
	name  string
	value string
}

var metrics = []metric{
	{
		name:          "checked",
		help:          "1 if the pair could be checked.",
		evenUnchecked: true,
		collect:       func(r *diff.Report) []sample { return flagSample(r.Kind() != diff.KindUnchecked) },
	},
	{
		name:          "failed",
		help:          "1 if a finding is at or above fail_on, or the pair could not be checked.",
		evenUnchecked: true,
		collect:       func(r *diff.Report) []sample { return flagSample(r.Failed()) },
	},
	{
		name:    "tables",
		help:    "Source tables in scope.",
		collect: func(r *diff.Report) []sample { return countSample(r.Summary.Tables) },
	},
	{
		name:    "verified_rows",
		help:    "Rows that verify has compared, by what it found.",
		collect: collectVerified,
	},
	{
		name:    "findings",
		help:    "Findings that are not accepted.",
		collect: collectSeverities,
	},
	{
		name:    "rule_findings",
		help:    "Findings that are not accepted, by cause.",
		collect: collectRules,
	},
	{
		name:    "accepted_findings",
		help:    "Findings that the baseline accepts.",
		collect: func(r *diff.Report) []sample { return countSample(r.Summary.Accepted) },
	},
	{
		name:    "not_checked",
		help:    "Things that were not checked.",
		collect: func(r *diff.Report) []sample { return countSample(len(r.NotChecked)) },
	},
	{
		name:    "read_timestamp_seconds",
		help:    "When the source's catalog was read.",
		collect: collectReadTime,
	},
	{
		name:    "process_lag_seconds",
		help:    "How far a process is behind, in time.",
		collect: collectLags,
	},
	{
		name:    "process_lag_bytes",
		help:    "How much log a process has yet to take.",
		collect: collectOfStreams(func(stream diff.Stream) *int64 { return stream.LagBytes }),
	},
	{
		name:    "process_retained_log_bytes",
		help:    "How much log the source keeps for a process.",
		collect: collectOfStreams(func(stream diff.Stream) *int64 { return stream.RetainedBytes }),
	},
	{
		name:    "process_running",
		help:    "1 if a process runs.",
		collect: collectRunning,
	},
}

func writePrometheus(w *bufio.Writer, pairs []*diff.Report, _ Options) error {
	for _, r := range pairs {
		if r.Kind() == diff.KindUnchecked {
			fmt.Fprintf(w, "# could not check %s: %s\n", plain.Line(reportName(r)), plain.Line(r.Error))
		}
	}
	for _, m := range metrics {
		name := toolName + "_" + m.name
		fmt.Fprintf(w, "# HELP %s %s\n", name, m.help)
		fmt.Fprintf(w, "# TYPE %s gauge\n", name)

		for _, r := range pairs {
			if r.Kind() == diff.KindUnchecked && !m.evenUnchecked {
				continue
			}
			for _, s := range m.collect(r) {
				labels := label{name: "pair", value: reportName(r)}.String()
				for _, further := range s.labels {
					labels += "," + further.String()
				}
				fmt.Fprintf(w, "%s{%s} %d\n", name, labels, s.value)
			}
		}
	}
	return nil
}

var labelSpecials = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (l label) String() string {
	return l.name + `="` + labelSpecials.Replace(plain.Line(l.value)) + `"`
}

func countSample(count int, labels ...label) []sample {
	return []sample{{value: int64(count), labels: labels}}
}

func flagSample(isSet bool, labels ...label) []sample {
	if isSet {
		return countSample(1, labels...)
	}
	return countSample(0, labels...)
}

func severityLabel(severity diff.Severity) label {
	return label{name: "severity", value: string(severity)}
}

func collectSeverities(r *diff.Report) []sample {
	return slices.Concat(
		countSample(r.Summary.Error, severityLabel(diff.Error)),
		countSample(r.Summary.Warning, severityLabel(diff.Warning)),
		countSample(r.Summary.Info, severityLabel(diff.Info)),
	)
}

func collectRules(r *diff.Report) []sample {
	type series struct {
		rule     string
		severity diff.Severity
		effect   diff.Effect
	}

	counts := map[series]int{}
	for i := range r.Findings {
		f := &r.Findings[i]
		counts[series{rule: f.Rule, severity: f.Severity, effect: f.Effect}]++
	}
	sorted := slices.SortedFunc(maps.Keys(counts), func(a, b series) int {
		return cmp.Or(cmp.Compare(a.rule, b.rule), cmp.Compare(a.severity, b.severity), cmp.Compare(a.effect, b.effect))
	})

	var samples []sample
	for _, s := range sorted {
		rule := label{name: "rule", value: s.rule}
		effect := label{name: "effect", value: string(s.effect)}
		samples = append(samples, countSample(counts[s], rule, severityLabel(s.severity), effect)...)
	}
	return samples
}

func collectReadTime(r *diff.Report) []sample {
	if r.Source == nil || r.Source.ReadAt.IsZero() {
		return nil
	}
	return []sample{{value: r.Source.ReadAt.Unix()}}
}
