// Package diff says what replication between two catalogs will lose, corrupt or stop on.
// It uses no network, clock or environment: the same input gives the same report.
//
// This package holds the exported types and the entry points. The work is done in its internal packages,
// whose results it converts: match pairs the two sides, rule judges them, fix writes the steps, and plan and
// replay build on those.
package diff

import (
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	pipelines "github.com/driftcheck/driftcheck/internal/pipeline/all"
	"github.com/driftcheck/driftcheck/schema"
)

// Compare reports what is lost, corrupted or stopped on the way from source to
// target. An error means that nothing could be checked.
func Compare(source, target *schema.Catalog, options Options) (*Report, error) {
	if source == nil || target == nil {
		return nil, errors.New("a comparison needs two catalogs")
	}
	if options.Exact {
		return compareExactly(source, target, options)
	}
	return judge(source, target, options)
}

// Check reports whether a source is fit for capture, with no target to compare it with.
func Check(source *schema.Catalog, options Options) (*Report, error) {
	if source == nil {
		return nil, errors.New("a check needs a catalog")
	}
	return judge(source, nil, options)
}

func judge(source, target *schema.Catalog, options Options) (*Report, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	pipelineFiles, err := options.readPipelineInEncoding()
	if err != nil {
		return nil, err
	}

	sides := describeSides(source, target)
	defer sides.wait()

	comparison, err := match.Build(source, target, options.forMatch())
	if err != nil {
		return nil, pipelineFiles.Explain(err)
	}
	report := reportOf(rule.Run(comparison, rule.Options{Off: options.rulesOff()}), options)
	report.lookedAt = comparison.LookedAt()

	sides.putIn(report)
	report.noteEncoding(pipelineFiles)
	report.holdBackGuesses(pipelineFiles)
	return report, nil
}

// pendingSides are a report's sides, which are worked out beside the judging, since hashing takes about as long.
type pendingSides struct {
	hashing        sync.WaitGroup
	source, target *Side
}

func describeSides(source, target *schema.Catalog) *pendingSides {
	sides := &pendingSides{}
	sides.hashing.Go(func() {
		sides.source = describeSide(source)
		sides.target = describeSide(target)
	})
	return sides
}

func (s *pendingSides) wait() { s.hashing.Wait() }

func (s *pendingSides) putIn(report *Report) {
	s.wait()
	report.Source = s.source
	report.Target = s.target
}

// Unchecked is the report of a pair that could not be checked, for its place in a fleet.
func Unchecked(name, why string) *Report {
	report := newReport(Options{})
	report.Name = name
	report.Error = why
	return report
}

// PipelineKinds lists the kinds that Pipeline.Inputs can name.
func PipelineKinds() []string {
	return pipelines.Kinds()
}

// Disk returns the file system of this machine, for the Files of a Pipeline, a Proposal or Transcripts.
// It takes paths as users type them: absolute, or relative to the working folder, with ".." allowed. os.DirFS refuses both.
func Disk() fs.FS {
	return textfile.Disk{}
}

// Rule describes a rule.
type Rule struct {
	ID string `json:"id"`
	// Summary says when it fires, and Default with what severity when no pipeline is named.
	Summary string `json:"summary"`
	Default string `json:"default"`
	// DefaultSeverity is the usual one of those that Default names.
	DefaultSeverity Severity `json:"default_severity"`
	// Problem says what goes wrong, and Cure what to do.
	Problem string `json:"problem"`
	Cure    string `json:"cure"`
	// Errors are the errors that its findings predict.
	Errors []string `json:"errors,omitempty"`
}

// Rules describes every rule.
func Rules() []Rule {
	var rules []Rule
	for _, r := range rule.All {
		rules = append(rules, Rule{
			ID:              r.ID,
			Summary:         r.Summary,
			Default:         r.SeverityText,
			DefaultSeverity: Severity(r.Severity),
			Problem:         r.Problem,
			Cure:            r.Cure,
			Errors:          slices.Clone(r.Errors),
		})
	}
	return rules
}
