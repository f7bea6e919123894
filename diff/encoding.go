package diff

import (
	"errors"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
)

// readPipelineInEncoding makes the pipeline's files be read in the options' encoding, and returns the record of that.
func (o *Options) readPipelineInEncoding() (*textfile.Files, error) {
	files, err := textfile.NewFiles(o.Pipeline.Files, o.Encoding)
	if err == nil && o.Pipeline.Files != nil {
		o.Pipeline.Files = files
	}
	return files, err
}

// noteEncoding lists a doubtful encoding under NotChecked, unless it can have decided only comments:
// that is so when no name in the catalogs, the trails, the findings or the steps depends on an encoding.
func (r *Report) noteEncoding(files *textfile.Files) {
	caveats := files.Caveats()
	if len(caveats) == 0 || !r.dependsOnEncoding() {
		return
	}
	for _, caveat := range caveats {
		r.addNotChecked(caveat.What, caveat.Why)
	}
}

func (r *Report) dependsOnEncoding() bool {
	for _, side := range []*Side{r.Source, r.Target} {
		if side != nil && catalog.AnyText(side.Catalog, textfile.DependsOnEncoding) {
			return true
		}
	}
	inTrails := func(p Process) bool {
		return slices.ContainsFunc(slices.Concat(p.Reads, p.Writes), textfile.DependsOnEncoding)
	}
	if r.Chain != nil && slices.ContainsFunc(r.Chain.Processes, inTrails) {
		return true
	}

	inFinding := func(f Finding) bool {
		return textfile.DependsOnEncoding(f.Schema+f.Table+f.Column+f.Object+f.Target) || slices.ContainsFunc(f.Fix, runsEncodedText)
	}
	return slices.ContainsFunc(r.Findings, inFinding) || slices.ContainsFunc(r.Steps, runsEncodedText)
}

func runsEncodedText(step Step) bool {
	return step.On != ByOperator && textfile.DependsOnEncoding(step.Run)
}

// unlessGuessed refuses commands whose text may be misread.
func unlessGuessed(steps []Step, files *textfile.Files) ([]Step, error) {
	if len(files.Doubts()) > 0 && slices.ContainsFunc(steps, runsEncodedText) {
		return nil, files.Explain(errors.New("the commands would repeat a name that may be misread"))
	}
	return steps, nil
}

const mayBeMisread = "its text may be misread, since the encoding of a file is not certain; give --encoding"

// holdBackGuesses keeps a report from offering text to be run that its files may not have meant.
// The inputs are the files that were read besides the catalogs.
func (r *Report) holdBackGuesses(inputs ...*textfile.Files) {
	hasDoubts := func(files *textfile.Files) bool { return len(files.Doubts()) > 0 }
	if !slices.ContainsFunc(inputs, hasDoubts) && !r.Source.isInDoubt() && !r.Target.isInDoubt() {
		return
	}

	// A runbook stops at a step that is held back.
	for i := range r.Steps {
		if runsEncodedText(r.Steps[i]) {
			r.Steps[i].holdBack(mayBeMisread)
		}
	}
	r.holdBackGuessedFixes()
}

// holdBackGuessedFixes holds back whole fixes, since a script goes on after a comment, and half of a fix could do harm.
func (r *Report) holdBackGuessedFixes() {
	held := map[int]bool{}
	for _, f := range r.Findings {
		if slices.ContainsFunc(f.Fix, runsEncodedText) {
			for _, step := range f.Fix {
				held[step.Order] = true
			}
		}
	}
	for _, f := range r.Findings {
		isHeld := slices.ContainsFunc(f.Fix, runsEncodedText)
		for i, step := range f.Fix {
			isSharedWithHeld := step.Order != 0 && held[step.Order]
			if isHeld || isSharedWithHeld {
				f.Fix[i].holdBack(mayBeMisread)
			}
		}
	}
}

func (s *Side) isInDoubt() bool { return s != nil && s.Catalog != nil && s.Catalog.EncodingInDoubt }
