package report

import (
	"bufio"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/plain"
)

// sample gives one value, with further labels as names and values in turn.
type sample func(value int64, labels ...string)

var metrics = []struct {
	name, help string
	collect    func(r *diff.Report, add sample)
}{
	{"checked", "1 if the pair could be checked.", func(r *diff.Report, add sample) { add(oneIf(r.Error == "")) }},
	{"failed", "1 if a finding is at or above fail_on, or the pair could not be checked.", func(r *diff.Report, add sample) { add(oneIf(r.Failed())) }},
	{"tables", "Source tables in scope.", func(r *diff.Report, add sample) { add(int64(r.Summary.Tables)) }},
	{"findings", "Findings that are not accepted.", func(r *diff.Report, add sample) {
		add(int64(r.Summary.Error), "severity", "error")
		add(int64(r.Summary.Warning), "severity", "warning")
		add(int64(r.Summary.Info), "severity", "info")
	}},
	{"rule_findings", "Findings that are not accepted, by cause.", collectRules},
	{"accepted_findings", "Findings that the baseline accepts.", func(r *diff.Report, add sample) { add(int64(r.Summary.Accepted)) }},
	{"not_checked", "Things that were not checked.", func(r *diff.Report, add sample) { add(int64(len(r.NotChecked))) }},
	{"read_timestamp_seconds", "When the source's catalog was read.", func(r *diff.Report, add sample) {
		if r.Source != nil && !r.Source.ReadAt.IsZero() {
			add(r.Source.ReadAt.Unix())
		}
	}},
	{"process_lag_seconds", "A process's lag at its last checkpoint.", func(r *diff.Report, add sample) {
		for i := 0; r.Chain != nil && i < len(r.Chain.Processes); i++ {
			if p := r.Chain.Processes[i]; p.LagSeconds != nil {
				add(*p.LagSeconds, "process", p.Name)
			}
		}
	}},
}

func oneIf(condition bool) int64 { return map[bool]int64{true: 1}[condition] }

func collectRules(r *diff.Report, add sample) {
	counts := map[string]int64{}
	for i := range r.Findings {
		f := &r.Findings[i]
		counts[fmt.Sprintf("rule %s severity %s effect %s", f.Rule, f.Severity, f.Effect)]++
	}
	for _, labels := range slices.Sorted(maps.Keys(counts)) {
		add(counts[labels], strings.Split(labels, " ")...)
	}
}

var labelSpecials = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func writePrometheus(w *bufio.Writer, reports []*diff.Report, _ Options) error {
	for _, m := range metrics {
		fmt.Fprintf(w, "# HELP driftcheck_%s %s\n# TYPE driftcheck_%[1]s gauge\n", m.name, m.help)
		for _, r := range reports {
			// A pair that could not be checked has no counts, which must not read as zeros.
			if r.Error != "" && m.name != "checked" && m.name != "failed" {
				continue
			}
			m.collect(r, func(value int64, labels ...string) {
				var pairs []string
				for pair := range slices.Chunk(append([]string{"pair", label(r)}, labels...), 2) {
					pairs = append(pairs, pair[0]+`="`+labelSpecials.Replace(plain.Line(pair[1]))+`"`)
				}
				fmt.Fprintf(w, "driftcheck_%s{%s} %d\n", m.name, strings.Join(pairs, ","), value)
			})
		}
	}
	return nil
}
