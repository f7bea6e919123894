package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/textfile"
)

// applyBaseline takes the accepted findings out of a report, after updating the file if that was asked for.
func (g *judging) applyBaseline(j *job, r *diff.Report) error {
	if j.baseline == "" && g.updateBaseline {
		return errors.New("--update-baseline needs a file; give --baseline FILE, or set baseline in " + configName)
	} else if j.baseline == "" {
		return nil
	}
	text, err := textfile.Read(textfile.Disk{}, j.baseline)
	if absent := errors.Is(err, fs.ErrNotExist); absent && !g.updateBaseline {
		return fmt.Errorf("there is no baseline %s; write it with --update-baseline", j.baseline)
	} else if err != nil && !absent {
		return err
	}
	baseline, err := diff.ParseBaseline(j.baseline, text)
	if err != nil {
		return err
	}
	if g.updateBaseline {
		baseline.Update(r)
		if err := g.emit(j.baseline, func(w io.Writer) error {
			_, err := io.WriteString(w, baseline.String())
			return err
		}); err != nil {
			return err
		}
	}
	baseline.Accept(r, cmp.Or(j.options.AsOf, time.Now()))
	return nil
}
