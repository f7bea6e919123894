package job

import (
	"cmp"
	"context"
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
func (j *job) applyBaseline(ctx context.Context, report *diff.Report) error {
	path := j.settings.baseline
	updating := j.runner.Flags.UpdateBaseline
	if path == "" {
		if updating {
			return errors.New("--update-baseline needs a file; give --baseline FILE, or set baseline in " + config.FileName)
		}
		return nil
	}

	files, err := textfile.NewFiles(textfile.Disk{}, j.settings.options.Encoding)
	if err != nil {
		return err
	}
	var baseline *diff.Baseline
	if updating {
		baseline, err = j.updateBaseline(ctx, files, report)
	} else {
		baseline, err = readBaseline(files, path, false)
	}
	if err != nil {
		return files.Explain(err)
	}

	today := cmp.Or(j.settings.options.AsOf, time.Now())
	baseline.Accept(report, today)
	report.NotChecked = append(report.NotChecked, files.Caveats()...)
	return nil
}

// updateBaseline reads and writes under one lock, so that runs at the same time keep each other's entries.
func (j *job) updateBaseline(ctx context.Context, files *textfile.Files, report *diff.Report) (*diff.Baseline, error) {
	// A run that will be refused changes nothing.
	if err := j.runner.Output.Check(); err != nil {
		return nil, err
	}

	path := j.settings.baseline
	unlock, err := atomicfile.Lock(ctx, path)
	if err != nil {
		return nil, err
	}
	defer unlock()

	baseline, err := readBaseline(files, path, true)
	if err != nil {
		return nil, err
	}
	baseline.Update(report)

	saved, err := files.Encode(path, baseline.String())
	if err != nil {
		return nil, fmt.Errorf("%s is left as it is: %w; save it as UTF-8", path, err)
	}
	return baseline, atomicfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, saved)
		return err
	})
}

func readBaseline(files *textfile.Files, path string, mayBeAbsent bool) (*diff.Baseline, error) {
	text, err := textfile.ReadUTF8(files, path)
	isAbsent := errors.Is(err, fs.ErrNotExist)
	if isAbsent && !mayBeAbsent {
		return nil, fmt.Errorf("there is no baseline %s; write it with --update-baseline", path)
	}
	if err != nil && !isAbsent {
		return nil, err
	}
	return diff.ParseBaseline(path, tomlfile.PlainSpaces(text))
}
