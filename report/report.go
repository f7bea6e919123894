package report

import (
	"bufio"
	"errors"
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
	// VerifyCommand is the command that checks the rows, with which a script ends. The default has a place for each side's URL.
	VerifyCommand string
}

// The formats leave each write unchecked, since a bufio.Writer keeps its first error.
type (
	reportWriter func(w *bufio.Writer, r *diff.Report, options Options) error
	fleetWriter  func(w *bufio.Writer, pairs []*diff.Report, options Options) error
)

type format struct {
	name       string
	write      reportWriter
	writeFleet fleetWriter
}

// formats starts with the default.
var formats = []format{
	{name: "table", write: writeTable, writeFleet: writeFleetTable},
	{name: "markdown", write: markdown.write, writeFleet: markdown.writeFleet},
	{name: "jira", write: jira.write, writeFleet: jira.writeFleet},
	{name: "json", write: writeJSON, writeFleet: writeFleetJSON},
	{name: "sql", write: writeSQL, writeFleet: writeFleetSQL},
	{name: "diff", write: asFleetOfOne(writeDiff), writeFleet: writeDiff},
	{name: "html", write: asFleetOfOne(writeHTML), writeFleet: writeHTML},
	{name: "csv", write: asFleetOfOne(writeCSV), writeFleet: writeCSV},
	{name: "junit", write: asFleetOfOne(writeJUnit), writeFleet: writeJUnit},
	{name: "sarif", write: asFleetOfOne(writeSARIF), writeFleet: writeSARIF},
	{name: "prometheus", write: asFleetOfOne(writePrometheus), writeFleet: writePrometheus},
}

func asFleetOfOne(writeFleet fleetWriter) reportWriter {
	return func(w *bufio.Writer, r *diff.Report, options Options) error {
		return writeFleet(w, []*diff.Report{r}, options)
	}
}

// Formats lists the names of the formats.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

// Validate reports what is wrong with the options, so that it shows before any work is done.
func (o Options) Validate() error {
	_, err := o.format()
	return err
}

func (o Options) format() (format, error) {
	if o.On != "" && o.On != diff.OnSource && o.On != diff.OnTarget {
		return format{}, fmt.Errorf("a script is for the source or the target, not %q", o.On)
	}
	if o.Format == "" {
		return formats[0], nil
	}

	for _, f := range formats {
		if f.name == o.Format {
			return f, nil
		}
	}
	known := Formats()
	return format{}, fmt.Errorf("unknown format %q (known: %s)%s", o.Format, strings.Join(known, ", "), suggest.Hint(o.Format, known))
}

const bufferSize = 64 << 10

// Write writes a report.
func Write(w io.Writer, r *diff.Report, o Options) error {
	f, err := o.format()
	if err != nil {
		return err
	}

	out := bufio.NewWriterSize(w, bufferSize)
	if err := f.write(out, r, o); err != nil {
		return err
	}
	return out.Flush()
}

// WriteFleet writes the reports of several named pairs as one.
func WriteFleet(w io.Writer, pairs []*diff.Report, o Options) error {
	f, err := o.format()
	if err != nil {
		return err
	}
	if len(pairs) == 0 {
		return errors.New("a fleet needs a pair")
	}

	out := bufio.NewWriterSize(w, bufferSize)
	if err := f.writeFleet(out, pairs, o); err != nil {
		return err
	}
	return out.Flush()
}
