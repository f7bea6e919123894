package diff

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate/ggsci"
	"github.com/driftcheck/driftcheck/schema"
)

// Transcripts are pasted output of GoldenGate's GGSCI or Admin Client, or saved replies of its REST API.
type Transcripts struct {
	// Names are paths in Files, or "-" for Stdin.
	Names []string
	Files fs.FS
	Stdin io.Reader
	// Encoding is the one that they were saved in, as in Options.
	Encoding string
	// Table holds the rows of the Replicat checkpoint table, if it was read.
	Table []schema.Checkpoint
	// MaxLag is the most that a process may be behind. The default is five minutes.
	MaxLag time.Duration
}

const defaultMaxLag = 5 * time.Minute

// The values of Chain.Drained.
const (
	// DrainedYes means that every trail has been read to its end.
	DrainedYes = "yes"
	// DrainedNo means that one has not, or that the capture is behind.
	DrainedNo      = "no"
	DrainedUnknown = "unknown"
)

// Chain is the state of a pipeline's processes.
type Chain struct {
	// Drained is DrainedYes, DrainedNo or DrainedUnknown.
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

func (t Transcripts) read(files *textfile.Files) (*ggsci.Chain, error) {
	if len(t.Names) == 0 {
		return nil, errors.New("no transcript was given")
	}
	chain := &ggsci.Chain{}
	for _, name := range t.Names {
		text, err := textfile.ReadInput(files, t.Stdin, name)
		if err != nil {
			return nil, err
		}
		showsProcess, err := chain.ReadFile(name, textfile.PlainSpaces(text))
		if err != nil {
			return nil, err
		}
		if !showsProcess {
			const advice = "give the output of INFO ALL, or of INFO for a group with DETAIL or SHOWCH"
			return nil, files.Explain(fmt.Errorf("%s shows no process; %s", name, advice))
		}
	}
	chain.Adopt(t.Table)
	return chain, nil
}

// CheckpointStatus says whether a chain of processes is drained, and what is wrong with it.
// Of the options it takes Rules and FailOn.
func CheckpointStatus(transcripts Transcripts, options Options) (*Report, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	files, err := textfile.NewFiles(transcripts.Files, transcripts.Encoding)
	if err != nil {
		return nil, err
	}
	chain, err := transcripts.read(files)
	if err != nil {
		return nil, err
	}
	status := chain.Status(cmp.Or(transcripts.MaxLag, defaultMaxLag))

	var found []*finding.Finding
	for i, fault := range status.Faults {
		if f := findingOfFault(fault, i+1); options.Rules[f.Rule] != Off {
			found = append(found, f)
		}
	}
	report := newReport(options)
	report.Findings = exportFindings(found, nil, options)
	report.NotChecked = append(report.NotChecked, status.Caveats...)
	report.Chain = exportChain(chain, status.Drained)
	report.noteEncoding(files)
	report.rankAndCount()
	return report, nil
}

// findingOfFault is given the place of the fault's advice in a script.
func findingOfFault(fault ggsci.Fault, order int) *finding.Finding {
	r, effect := ruleOfFault(fault.Kind)
	if fault.Silent {
		effect = finding.Silent
	}
	f := &finding.Finding{
		Rule:     r.ID,
		Severity: finding.ErrorUnless(fault.Doubtful),
		Effect:   effect,
		Variant:  string(fault.Variant),
		Object:   fault.Process.Title(),
		Source:   fault.Fact,
		Message:  fault.Reason + ".",
		Location: fault.Process.Location,
	}
	for _, command := range fault.Commands {
		f.AddFix(finding.Step{On: pipeline.OnConsole, Where: fault.Process.Console(), Kind: finding.Command, Run: command})
	}
	if fault.Advice != "" {
		advice := finding.Tell(finding.PhasePipeline, fault.Advice)
		advice.Order = order
		f.AddFix(advice)
	}
	return f
}

func ruleOfFault(kind ggsci.Kind) (*rule.Rule, finding.Effect) {
	switch kind {
	case ggsci.Down:
		return rule.ProcessDown, finding.Stops
	case ggsci.Lagging:
		return rule.ProcessLagging, finding.Slow
	case ggsci.NotDrained:
		return rule.TrailNotDrained, finding.Unknown
	}
	return rule.CheckpointBroken, finding.Stops
}

func exportChain(chain *ggsci.Chain, drained schema.State) *Chain {
	exported := &Chain{Drained: DrainedUnknown}
	switch drained {
	case schema.On:
		exported.Drained = DrainedYes
	case schema.Off:
		exported.Drained = DrainedNo
	}
	for _, p := range chain.Processes {
		exported.Processes = append(exported.Processes, exportProcess(chain, p))
	}
	return exported
}

func exportProcess(chain *ggsci.Chain, p *ggsci.Process) Process {
	exported := Process{Name: p.Name, Role: string(p.Role), Status: p.Status}
	if p.Lag != nil {
		exported.LagSeconds = new(int64(p.Lag.Seconds()))
	}
	if writer, _ := chain.Writer(p); writer != nil {
		exported.After = writer.Name
	}
	for _, thread := range p.Threads {
		position := thread.Current.String()
		if len(p.Threads) > 1 {
			position = fmt.Sprintf("thread %d, %s", thread.Number, position)
		}
		exported.Reads = append(exported.Reads, "redo "+position)
	}
	if p.Reads != nil {
		exported.Reads = append(exported.Reads, p.Reads.String())
	}
	for _, trail := range p.Writes {
		exported.Writes = append(exported.Writes, trail.String())
	}
	return exported
}

// CheckpointRebuild returns the steps that re-create a group at its saved position. A step
// for the operator is a remark. With threads 0, an Extract keeps the number that it has.
func CheckpointRebuild(transcripts Transcripts, group string, threads int) ([]Step, error) {
	files, err := textfile.NewFiles(transcripts.Files, transcripts.Encoding)
	if err != nil {
		return nil, err
	}
	chain, err := transcripts.read(files)
	if err != nil {
		return nil, err
	}
	if threads < 0 {
		return nil, errors.New("the number of threads cannot be negative")
	}
	lines, err := chain.Rebuild(group, threads)
	if err != nil {
		return nil, files.Explain(err)
	}

	var steps []Step
	for _, line := range lines {
		if line.Command == "" {
			steps = append(steps, Step{On: ByOperator, Kind: StepInstruction, Run: line.Note})
		} else {
			steps = append(steps, Step{On: OnConsole, Kind: StepCommand, Run: line.Command, Why: line.Note})
		}
	}
	return unlessGuessed(steps, files)
}
