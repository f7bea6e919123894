package diff

import (
	"fmt"

	"github.com/driftcheck/driftcheck/schema"
)

// Probes returns the probes of the findings, for introspect.Probe to run.
func (r *Report) Probes() (probes []schema.Probe) {
	for i := range r.Findings {
		if probe := r.Findings[i].probe; probe != nil {
			probes = append(probes, *probe)
		}
	}
	return probes
}

// SetCounts takes one count for each of Probes, in its order. Rows at risk make
// a finding an error and rank it first. A count of zero lowers nothing, since
// tomorrow's rows are not there yet.
func (r *Report) SetCounts(counts []schema.Count) {
	for i := 0; i < len(r.Findings) && len(counts) > 0; i++ {
		f := &r.Findings[i]
		if f.probe == nil {
			continue
		}
		count := counts[0]
		if counts = counts[1:]; count.Err != nil {
			f.ProbeNote = "not counted: " + count.Err.Error()
			r.notChecked("rows at risk in "+f.Table, "%v", count.Err)
			continue
		}
		if f.RowsAtRisk = &count.Rows; count.Rows > 0 {
			f.Severity = Error
		}
		if count.Sampled > 0 {
			f.ProbeNote = fmt.Sprintf("only the first %d rows were read", count.Sampled)
			r.notChecked("rows at risk in "+f.Table, "%s", f.ProbeNote)
		}
	}
	r.settle()
}
