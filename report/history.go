package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/text/plain"
	"github.com/driftcheck/driftcheck/internal/timeline"
	"github.com/driftcheck/driftcheck/schema"
)

type logEntry struct {
	At         time.Time   `json:"at"`
	Since      time.Time   `json:"since,omitzero"`
	Position   string      `json:"position,omitempty"`
	Statements []string    `json:"statements,omitempty"`
	Tables     []logChange `json:"tables"`
}

type logChange struct {
	Schema  string   `json:"schema,omitempty"`
	Table   string   `json:"table"`
	Changes []string `json:"changes"`
}

// WriteHistory lists what changed and when, in the table or the json format.
func WriteHistory(w io.Writer, h *schema.History, o Options) error {
	entries := []logEntry{}
	for i, r := range h.Revisions {
		entry := logEntry{At: r.At, Since: r.Since, Position: r.Position, Statements: r.Statements}
		for _, c := range r.Changes {
			t := cmp.Or(c.After, c.Before)
			entry.Tables = append(entry.Tables, logChange{t.Schema, t.Name, describeChange(c, i == 0)})
		}
		if len(entry.Tables) > 0 {
			entries = append(entries, entry)
		}
	}
	switch o.Format {
	case "json":
		return writeJSON(w, struct {
			FormatVersion int        `json:"format_version"`
			Revisions     []logEntry `json:"revisions"`
		}{1, entries})
	case "", "table":
		return writeLog(bufio.NewWriter(w), h, entries, o.All)
	}
	return fmt.Errorf("unknown format %q; a history is written as table or json", o.Format)
}

func writeLog(w *bufio.Writer, h *schema.History, entries []logEntry, all bool) error {
	for _, e := range entries {
		when := timeline.Stamp(e.At)
		if e.Position != "" {
			when += "  " + plain.Line(e.Position)
		}
		if !e.Since.IsZero() && e.Since.Before(e.At) {
			when += "  (changed at some time after " + timeline.Stamp(e.Since) + ")"
		}
		fmt.Fprintln(w, when)
		if e.At.Equal(h.Revisions[0].At) && len(e.Tables) > namedFew && !all {
			fmt.Fprintf(w, "  %s were there at the start (--all lists them)\n\n", counted(len(e.Tables), "table"))
			continue
		}
		for _, t := range e.Tables {
			for _, line := range t.Changes {
				fmt.Fprintln(w, " ", plain.Line(schema.Name{Schema: t.Schema, Name: t.Table}.String()+": "+line))
			}
		}
		for _, statement := range e.Statements {
			fmt.Fprintln(w, "  >", plain.Line(clipped(strings.Join(strings.Fields(statement), " "), 300)))
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, "Last seen:", timeline.Stamp(h.Latest.ReadAt))
	return w.Flush()
}

func describeChange(c schema.TableChange, atStart bool) (lines []string) {
	switch {
	case atStart && c.After != nil:
		return []string{"there at the start, with " + counted(len(c.After.Columns), "column")}
	case c.Before == nil:
		return []string{"created, with " + counted(len(c.After.Columns), "column")}
	case c.After == nil:
		return []string{"dropped"}
	case c.Truncated:
		lines = []string{"truncated"}
	}
	lines = append(lines, columnChanges(c.Before, c.After)...)
	before, after := definition(c.Before, false)[len(c.Before.Columns):], definition(c.After, false)[len(c.After.Columns):]
	for verb, sides := range [][2][]string{{before, after}, {after, before}} {
		other := map[string]bool{}
		for _, line := range sides[1] {
			other[line] = true
		}
		for _, line := range sides[0] {
			if !other[line] {
				lines = append(lines, []string{"removed ", "added "}[verb]+strings.TrimSpace(line))
			}
		}
	}
	if len(lines) == 0 {
		return []string{"changed in a comment, a name or its storage"}
	}
	return lines
}

func columnChanges(before, after *schema.Table) (lines []string) {
	for i := range before.Columns {
		if c := &before.Columns[i]; after.Column(c.Name) == nil {
			lines = append(lines, "dropped column "+c.Name)
		}
	}
	for i := range after.Columns {
		c, place := &after.Columns[i], " first"
		if i > 0 {
			place = " after " + after.Columns[i-1].Name
		}
		if old := before.Column(c.Name); old == nil {
			lines = append(lines, "added column "+c.Name+" "+columnText(c)+place)
		} else if columnText(old) != columnText(c) {
			lines = append(lines, "changed column "+c.Name+" from "+columnText(old)+" to "+columnText(c))
		}
	}
	shared := func(t, other *schema.Table) []string {
		return slices.DeleteFunc(catalog.ColumnNames(t), func(name string) bool { return other.Column(name) == nil })
	}
	if !slices.Equal(shared(before, after), shared(after, before)) {
		lines = append(lines, "reordered its columns: "+strings.Join(catalog.ColumnNames(after), ", "))
	}
	return lines
}
