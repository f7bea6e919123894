package diff

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"time"

	"github.com/driftcheck/driftcheck/diff/internal/plan"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/schema"
)

// Proposal is a change that has not been made yet.
type Proposal struct {
	// Source names the change: DDL files, folders of them or JSON requests, in Files; or "-" for Stdin.
	// Target names the DDL that will be run on the target, if any.
	Source, Target []string
	Files          fs.FS
	Stdin          io.Reader
	// Since names an older copy of the one folder in Source. The change is then the migrations that this copy lacks.
	Since string
	// Recheck is the command that the runbook ends with. The default compares the two catalogs by name.
	Recheck string
	// Verify, if set, is a command that checks rows. It follows Recheck, with the tables that the change touches.
	Verify string
}

// The values of Change.Handling.
const (
	// Carried means that the pipeline makes the change on the target.
	Carried = "carried"
	// Ignored means that it goes on without doing so.
	Ignored = "ignored"
	// Breaks means that it fails on the statement, or the target does.
	Breaks = "breaks"
)

// Change is a statement of a proposal, and what the pipeline does with it by itself.
type Change struct {
	Statement string `json:"statement"`
	// Handling is Carried, Ignored or Breaks.
	Handling string          `json:"handling"`
	Why      string          `json:"why"`
	Location schema.Location `json:"location,omitzero"`
}

// Outage is what a runbook interrupts.
type Outage struct {
	// Tables names those whose writes stop. With none, the application runs on.
	Tables []string `json:"tables,omitempty"`
	// Processes names those of the pipeline that are stopped for a while.
	Processes []string `json:"processes,omitempty"`
}

// Runbook describes a plan's steps as a whole.
type Runbook struct {
	// Date is the day for which the plan was made, as 2027-03-01: that of Options.AsOf, or today.
	Date string `json:"date"`
	// Complete is set when the steps deal with every error that the change adds, and leave nothing to be decided.
	Complete bool `json:"complete"`
}

// Plan reports the findings that a change would add, what the pipeline does with
// each statement, and the steps that make it safe. A statement that cannot be
// understood or applied is an error.
func Plan(source, target *schema.Catalog, change Proposal, options Options) (*Report, error) {
	if source == nil || target == nil || len(change.Source) == 0 {
		return nil, errors.New("a plan needs two catalogs and a change")
	}
	if err := options.validate(); err != nil {
		return nil, err
	}
	pipelineFiles, err := options.readPipelineInEncoding()
	if err != nil {
		return nil, err
	}
	changeFiles, err := textfile.NewFiles(change.Files, options.Encoding)
	if err != nil {
		return nil, err
	}

	result, err := plan.Run(plan.Input{
		Source:        source,
		Target:        target,
		SourceScripts: change.Source,
		TargetScripts: change.Target,
		Since:         change.Since,
		Files:         changeFiles,
		Stdin:         change.Stdin,
		Recheck:       cmp.Or(change.Recheck, "driftcheck compare "+source.Name+" "+target.Name),
		Verify:        change.Verify,
		Match:         options.forMatch(),
		RulesOff:      options.rulesOff(),
	})
	if err != nil {
		return nil, changeFiles.Explain(pipelineFiles.Explain(err))
	}

	report := reportOf(result.Added, options)
	report.Source = describeSide(source)
	report.Target = describeSide(target)
	report.Settings.Scope = scopeOf(result.Today.Tables, options)
	report.Existing = exportFindings(result.Existing, result.Today.Source.Dialect, options)
	rank(report.Existing)

	// Changes is never nil, since it is what tells a plan from a comparison.
	report.Changes = []Change{}
	for _, c := range result.Changes {
		exported := Change{Statement: c.Statement, Handling: string(c.Handling), Why: c.Why, Location: c.Location}
		report.Changes = append(report.Changes, exported)
	}
	for _, step := range result.Steps {
		report.Steps = append(report.Steps, exportStep(step))
	}
	report.Outage = &Outage{Tables: result.StoppedTables, Processes: result.PausedProcesses}
	report.Runbook = &Runbook{Date: cmp.Or(options.AsOf, time.Now()).Format(time.DateOnly), Complete: result.IsComplete}
	report.noteEncoding(pipelineFiles)
	report.noteEncoding(changeFiles)
	report.holdBackGuesses(pipelineFiles, changeFiles)
	return report, nil
}
