package job

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/file/atomicfile"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/file/tomlfile"
)

// applyBaseline takes the accepted findings out of a report, after updating the file if that was asked for.
func (j *job) applyBaseline(report *diff.Report) error {
	path := j.settings.baseline
	updating := j.runner.Flags.UpdateBaseline
	if path == "" {
		if updating {
			return errors.New("--update-baseline needs a file; give --baseline FILE, or set baseline in " + config.FileName)
		}
		return nil
	}

	baseline, err := readBaseline(path, updating)
	if err != nil {
		return err
	}
	if updating {
		baseline.Update(report)
		if err := writeBaseline(path, baseline); err != nil {
			return err
		}
	}

	today := cmp.Or(j.settings.options.AsOf, time.Now())
	baseline.Accept(report, today)
	return nil
}

func readBaseline(path string, mayBeAbsent bool) (*diff.Baseline, error) {
	text, err := textfile.Read(textfile.Disk{}, path)
	isAbsent := errors.Is(err, fs.ErrNotExist)
	if isAbsent && !mayBeAbsent {
		return nil, fmt.Errorf("there is no baseline %s; write it with --update-baseline", path)
	}
	if err != nil && !isAbsent {
		return nil, err
	}
	return diff.ParseBaseline(path, tomlfile.PlainSpaces(text))
}

func writeBaseline(path string, baseline *diff.Baseline) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, baseline.String())
		return err
	})
}
