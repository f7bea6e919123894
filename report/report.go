// Package report writes a diff.Report for people and for programs.
package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/suggest"
)

// Options says how to write a report. The zero value is a plain table.
type Options struct {
	// Format is one of Formats.
	Format string
	// All makes the human formats list info findings, and every name of a folded one.
	All bool
	// Width and Color are the terminal's. The default width is 120.
	Width int
	Color bool
	// On is whose script the sql format prints: "target", the default, or "source".
	On string
	// AllowDestructive lets the sql format run statements that can destroy data.
	AllowDestructive bool
}

type format struct {
	name  string
	write func(w *bufio.Writer, r *diff.Report, o Options) error
}

var formats = []format{
	{"table", writeTable},
	{"markdown", writeMarkdown},
	{"json", func(w *bufio.Writer, r *diff.Report, _ Options) error { return writeJSON(w, r) }},
	{"sql", writeSQL},
	{"diff", writeDiff},
}

// Formats lists the names of the formats.
func Formats() (names []string) {
	for _, f := range formats {
		names = append(names, f.name)
	}
	return names
}

// Validate reports what is wrong with the options, so that it shows before any work is done.
func (o Options) Validate() error {
	_, err := o.format()
	return err
}

func (o Options) format() (format, error) {
	if o.On != "" && o.On != "source" && o.On != "target" {
		return format{}, fmt.Errorf("a script is for the source or the target, not %q", o.On)
	}
	for _, f := range formats {
		if f.name == o.Format || o.Format == "" {
			return f, nil
		}
	}
	return format{}, fmt.Errorf("unknown format %q (known: %s)%s", o.Format, strings.Join(Formats(), ", "), suggest.Hint(o.Format, Formats()))
}

// Write writes a report.
func Write(w io.Writer, r *diff.Report, o Options) error {
	f, err := o.format()
	if err != nil {
		return err
	}
	// A bufio.Writer keeps its first error, so the formats need not check each write.
	out := bufio.NewWriter(w)
	if err := f.write(out, r, o); err != nil {
		return err
	}
	return out.Flush()
}

func writeJSON[T any](w io.Writer, document T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}
