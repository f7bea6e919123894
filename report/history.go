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

const (
	historyFormatVersion    = 1
	longestHistoryStatement = 300
)

type historyDocument struct {
	FormatVersion int            `json:"format_version"`
	Revisions     []historyEntry `json:"revisions"`
}

// historyEntry is a revision in which some table changed.
type historyEntry struct {
	At         time.Time      `json:"at"`
	Since      time.Time      `json:"since,omitzero"`
	Position   string         `json:"position,omitempty"`
	Statements []string       `json:"statements,omitempty"`
	Tables     []historyTable `json:"tables"`
}

type historyTable struct {
	Schema  string   `json:"schema,omitempty"`
	Table   string   `json:"table"`
	Changes []string `json:"changes"`
}

// WriteHistory lists what changed and when, in the table or the json format.
func WriteHistory(w io.Writer, h *schema.History, o Options) error {
	switch o.Format {
	case "json":
		return newJSONEncoder(w).Encode(historyDocument{FormatVersion: historyFormatVersion, Revisions: historyEntries(h)})
	case "", "table":
		return writeHistoryText(bufio.NewWriter(w), h, o)
	}
	return fmt.Errorf("unknown format %q; a history is written as table or json", o.Format)
}

func historyEntries(history *schema.History) []historyEntry {
	entries := []historyEntry{}
	for i, revision := range history.Revisions {
		if len(revision.Changes) == 0 {
			continue
		}

		entry := historyEntry{
			At:         revision.At,
			Since:      revision.Since,
			Position:   revision.Position,
			Statements: revision.Statements,
		}
		isFirst := i == 0
		for _, change := range revision.Changes {
			table := cmp.Or(change.After, change.Before)
			entry.Tables = append(entry.Tables, historyTable{
				Schema:  table.Schema,
				Table:   table.Name,
				Changes: describeTableChange(change, isFirst),
			})
		}
		entries = append(entries, entry)
	}
	return entries
}

func writeHistoryText(w *bufio.Writer, history *schema.History, options Options) error {
	for _, entry := range historyEntries(history) {
		fmt.Fprintln(w, entry.title())

		isFirst := entry.At.Equal(history.Revisions[0].At)
		if isFirst && len(entry.Tables) > mostNamed && !options.All {
			fmt.Fprintf(w, "  %s were there at the start (--all lists them)\n\n", counted(len(entry.Tables), "table"))
			continue
		}

		for _, table := range entry.Tables {
			name := schema.Name{Schema: table.Schema, Name: table.Table}.String()
			for _, change := range table.Changes {
				fmt.Fprintln(w, " ", plain.Line(name+": "+change))
			}
		}
		for _, statement := range entry.Statements {
			fmt.Fprintln(w, "  >", plain.Line(clipped(collapseSpace(statement), longestHistoryStatement)))
		}
		fmt.Fprintln(w)
	}

	fmt.Fprintln(w, "Last seen:", timeline.Stamp(history.Latest.ReadAt))
	return w.Flush()
}

func (e historyEntry) title() string {
	title := timeline.Stamp(e.At)
	if e.Position != "" {
		title += "  " + plain.Line(e.Position)
	}
	if !e.Since.IsZero() && e.Since.Before(e.At) {
		title += "  (changed at some time after " + timeline.Stamp(e.Since) + ")"
	}
	return title
}

func describeTableChange(change schema.TableChange, inFirstRevision bool) []string {
	switch {
	case change.After == nil:
		return []string{"dropped"}
	case inFirstRevision:
		return []string{"there at the start, with " + counted(len(change.After.Columns), "column")}
	case change.Before == nil:
		return []string{"created, with " + counted(len(change.After.Columns), "column")}
	}

	var lines []string
	if change.Truncated {
		lines = append(lines, "truncated")
	}
	lines = append(lines, describeColumnChanges(change.Before, change.After)...)

	var style definitionStyle
	before := style.afterColumns(change.Before)
	after := style.afterColumns(change.After)
	for _, line := range linesMissingFrom(after, before) {
		lines = append(lines, "removed "+strings.TrimSpace(line))
	}
	for _, line := range linesMissingFrom(before, after) {
		lines = append(lines, "added "+strings.TrimSpace(line))
	}

	if len(lines) == 0 {
		return []string{"changed in a comment, a name or its storage"}
	}
	return lines
}

// linesMissingFrom returns the wanted lines that a definition lacks. A table can have thousands of partitions.
func linesMissingFrom(definition, wanted []string) []string {
	present := make(map[string]bool, len(definition))
	for _, line := range definition {
		present[line] = true
	}
	return slices.DeleteFunc(slices.Clone(wanted), func(line string) bool { return present[line] })
}

func describeColumnChanges(before, after *schema.Table) []string {
	var lines []string
	for _, name := range catalog.ColumnNames(before) {
		if after.Column(name) == nil {
			lines = append(lines, "dropped column "+name)
		}
	}

	position := "first"
	for i := range after.Columns {
		column := &after.Columns[i]
		definition := columnDefinition(column)
		old := before.Column(column.Name)
		if old == nil {
			lines = append(lines, fmt.Sprintf("added column %s %s %s", column.Name, definition, position))
		} else if columnDefinition(old) != definition {
			lines = append(lines, fmt.Sprintf("changed column %s from %s to %s", column.Name, columnDefinition(old), definition))
		}
		position = "after " + column.Name
	}

	if !slices.Equal(sharedColumns(before, after), sharedColumns(after, before)) {
		lines = append(lines, "reordered its columns: "+commaList(catalog.ColumnNames(after)))
	}
	return lines
}

// sharedColumns names the columns that both tables have, in the order of the first.
func sharedColumns(table, other *schema.Table) []string {
	return slices.DeleteFunc(catalog.ColumnNames(table), func(name string) bool { return other.Column(name) == nil })
}
