// Package report writes a diff.Report for people and for programs.
package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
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
	fleet func(w *bufio.Writer, pairs []*diff.Report, o Options) error
}

var formats = []format{
	{"table", writeTable, writeFleetTable},
	{"markdown", markdown.write, markdown.writeFleet},
	{"jira", jira.write, jira.writeFleet},
	{"json", func(w *bufio.Writer, r *diff.Report, _ Options) error { return writeJSON(w, r) }, writeFleetJSON},
	{"sql", writeSQL, writeFleetSQL},
	{"diff", writeDiff, inTurn(writeDiff)},
	alike("html", writeHTML),
	alike("csv", writeCSV),
	alike("junit", writeJUnit),
	alike("sarif", writeSARIF),
	alike("prometheus", writePrometheus),
}

// alike is a format that writes one report as a fleet of one.
func alike(name string, fleet func(*bufio.Writer, []*diff.Report, Options) error) format {
	return format{name, func(w *bufio.Writer, r *diff.Report, o Options) error { return fleet(w, []*diff.Report{r}, o) }, fleet}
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
	return buffered(w, func(out *bufio.Writer) error { return f.write(out, r, o) })
}

// buffered lets the formats leave each write unchecked, since a bufio.Writer keeps its first error.
func buffered(w io.Writer, write func(*bufio.Writer) error) error {
	out := bufio.NewWriterSize(w, 64<<10)
	if err := write(out); err != nil {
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
