package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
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

// spareBaselines refuses to write the report where a baseline is.
func (g *judging) spareBaselines() error {
	paths := []string{g.in.Baseline, g.config.Baseline}
	for _, p := range g.config.Pair {
		paths = append(paths, p.Baseline)
	}
	output, _ := os.Stat(g.out.path) // a file that is not there yet goes by its name
	for _, path := range paths {
		if file, _ := os.Stat(path); path == "-" || path != "" && filepath.Clean(path) == filepath.Clean(g.out.path) || os.SameFile(file, output) {
			return fmt.Errorf("the report would be written over the baseline %s; give each a file of its own", path)
		}
	}
	return nil
}
