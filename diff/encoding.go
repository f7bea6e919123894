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
// that is so when no name in the catalogs, the findings or the steps depends on an encoding.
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
	inFinding := func(f Finding) bool {
		return textfile.DependsOnEncoding(f.Schema+f.Table+f.Column+f.Object+f.Target) || slices.ContainsFunc(f.Fix, runsEncodedText)
	}
	return slices.ContainsFunc(r.Findings, inFinding) || slices.ContainsFunc(r.Steps, runsEncodedText)
}

func runsEncodedText(step Step) bool { return textfile.DependsOnEncoding(step.Run) }

// unlessGuessed refuses commands whose text may be misread.
func unlessGuessed(steps []Step, files *textfile.Files) ([]Step, error) {
	if len(files.Doubts()) > 0 && slices.ContainsFunc(steps, runsEncodedText) {
		return nil, files.Explain(errors.New("the commands would repeat a name that may be misread"))
	}
	return steps, nil
}

// holdBackGuesses keeps a plan from offering text to be run that its change's files may not have meant.
func (r *Report) holdBackGuesses(change *textfile.Files) {
	if len(change.Doubts()) == 0 {
		return
	}
	holdBack(r.Steps)
	for i := range r.Findings {
		holdBack(r.Findings[i].Fix)
	}
	r.noteEncoding(change)
}

func holdBack(steps []Step) {
	const hazard = "its text may be misread, since the encoding of the change is not certain; give --encoding"

	for i := range steps {
		step := &steps[i]
		if step.On == ByOperator || !runsEncodedText(*step) {
			continue
		}
		step.Manual = true
		if step.Hazard != "" {
			step.Hazard += "; "
		}
		step.Hazard += hazard
	}
}
