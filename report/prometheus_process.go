package report

import (
	"github.com/driftcheck/driftcheck/diff"
)

// The samples of processes: those of a checkpoint report's chain, and the streams that were found on servers.

// runningStatus is the diff.Process.Status of a process that runs.
const runningStatus = "RUNNING"

func chainProcesses(r *diff.Report) []diff.Process {
	if r.Chain == nil {
		return nil
	}
	return r.Chain.Processes
}

func processLabel(name string) label {
	return label{name: "process", value: name}
}

// streamLabels has the kind too, since a subscription and its slot mostly share a name.
func streamLabels(stream diff.Stream) []label {
	return []label{processLabel(stream.Name), {name: "kind", value: stream.Kind}}
}

func collectOfStreams(measure func(diff.Stream) *int64) func(*diff.Report) []sample {
	return func(r *diff.Report) []sample {
		var samples []sample
		for _, stream := range r.Streams {
			if value := measure(stream); value != nil {
				samples = append(samples, sample{value: *value, labels: streamLabels(stream)})
			}
		}
		return samples
	}
}

func collectLags(r *diff.Report) []sample {
	samples := collectOfStreams(func(stream diff.Stream) *int64 { return stream.LagSeconds })(r)
	for _, process := range chainProcesses(r) {
		if process.LagSeconds != nil {
			samples = append(samples, sample{value: *process.LagSeconds, labels: []label{processLabel(process.Name)}})
		}
	}
	return samples
}

func collectRunning(r *diff.Report) []sample {
	var samples []sample
	for _, stream := range r.Streams {
		samples = append(samples, flagSample(stream.Running, streamLabels(stream)...)...)
	}
	for _, process := range chainProcesses(r) {
		samples = append(samples, flagSample(process.Status == runningStatus, processLabel(process.Name))...)
	}
	return samples
}
