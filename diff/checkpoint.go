package diff

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate/ggsci"
	"github.com/driftcheck/driftcheck/schema"
)

// Transcripts are pasted output of GoldenGate's GGSCI or Admin Client.
type Transcripts struct {
	// Names are paths in Files, or "-" for Stdin.
	Names []string
	Files fs.FS
	Stdin io.Reader
	// Table holds the rows of the Replicat checkpoint table, if it was read.
	Table []schema.Checkpoint
	// MaxLag is the most that a process may be behind. The default is five minutes.
	MaxLag time.Duration
}

// Chain is the state of a pipeline's processes.
type Chain struct {
	// Drained is "yes" when every trail has been read to its end, "no" when one has not or the capture is behind, or "unknown".
	Drained   string    `json:"drained"`
	Processes []Process `json:"processes"`
}

// Process is one process, with its positions in words.
type Process struct {
	Name   string `json:"name"`
	Role   string `json:"role"`
	Status string `json:"status,omitempty"`
	// LagSeconds is nil when the lag is unknown.
	LagSeconds *int64 `json:"lag_seconds,omitempty"`
	// After is the process that writes its trail.
	After  string   `json:"after,omitempty"`
	Reads  []string `json:"reads,omitempty"`
	Writes []string `json:"writes,omitempty"`
}

func (t Transcripts) read() (*ggsci.Chain, error) {
	chain := &ggsci.Chain{}
	found := false
	for _, name := range t.Names {
		text, err := textfile.ReadInput(t.Files, t.Stdin, name)
		if err != nil {
			return nil, err
		}
		if !chain.Read(name, text) {
			return nil, fmt.Errorf("%s shows no process; give the output of INFO ALL, or of INFO for a group with DETAIL or SHOWCH", name)
		}
		found = true
	}
	if chain.Adopt(t.Table); !found {
		return nil, errors.New("no transcript was given")
	}
	return chain, nil
}

// CheckpointStatus says whether a chain of processes is drained, and what is wrong with it.
// Of the options it takes Rules and FailOn.
func CheckpointStatus(transcripts Transcripts, options Options) (*Report, error) {
	chain, err := transcripts.read()
	if err = cmp.Or(options.validate(), err); err != nil {
		return nil, err
	}
	status := chain.Status(cmp.Or(transcripts.MaxLag, 5*time.Minute))
	r := &run{options: options, flow: &pipeline.Pipeline{}, report: newReport(options.FailOn)}
	for _, fault := range status.Faults {
		if r.rule = faultRules[fault.Kind]; options.Rules[r.rule.ID] == Off {
			continue
		}
		f := r.add(Finding{Severity: choose(fault.Doubtful, Warning, Error), Effect: choose(fault.Silent, Silent, faultEffects[fault.Kind]),
			Object: fault.Process.Title(), Source: fault.Fact, Message: fault.Message, Location: fault.Process.Location})
		for _, command := range fault.Commands {
			f.Fix = append(f.Fix, Step{On: string(pipeline.OnConsole), Run: command})
		}
		if fault.Advice != "" {
			r.advise(f, fault.Advice)
		}
	}
	r.fillReport()
	r.report.NotChecked = append(r.report.NotChecked, status.Caveats...)
	r.report.Chain = &Chain{Drained: cmp.Or(map[schema.State]string{schema.On: "yes", schema.Off: "no"}[status.Drained], "unknown")}
	for _, p := range chain.Processes {
		r.report.Chain.Processes = append(r.report.Chain.Processes, describeProcess(chain, p))
	}
	return r.report, nil
}

func describeProcess(chain *ggsci.Chain, p *ggsci.Process) Process {
	described := Process{Name: p.Name, Role: string(p.Role), Status: p.Status}
	if p.Lag != nil {
		described.LagSeconds = new(int64(p.Lag.Seconds()))
	}
	if writer, _ := chain.Writer(p); writer != nil {
		described.After = writer.Name
	}
	for _, t := range p.Threads {
		described.Reads = append(described.Reads, "redo "+choose(len(p.Threads) > 1, fmt.Sprintf("thread %d, ", t.Number), "")+t.Current.String())
	}
	if p.Reads != nil {
		described.Reads = append(described.Reads, p.Reads.String())
	}
	for _, t := range p.Writes {
		described.Writes = append(described.Writes, t.String())
	}
	return described
}

// CheckpointRebuild returns the steps that re-create a group at its saved position. A step
// for the operator is a remark. With threads 0, an Extract keeps the number that it has.
func CheckpointRebuild(transcripts Transcripts, group string, threads int) (steps []Step, err error) {
	chain, err := transcripts.read()
	if err != nil {
		return nil, err
	}
	if threads < 0 {
		return nil, errors.New("the number of threads cannot be negative")
	}
	lines, err := chain.Rebuild(group, threads)
	for _, line := range lines {
		if line.Command == "" {
			steps = append(steps, Step{On: string(pipeline.ByOperator), Run: line.Note})
		} else {
			steps = append(steps, Step{On: string(pipeline.OnConsole), Run: line.Command, Why: line.Note})
		}
	}
	return steps, err
}
