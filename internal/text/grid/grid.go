// Package grid draws tables that fit a terminal and survive being pasted.
package grid

import (
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/driftcheck/driftcheck/internal/text/plain"
)

// Row is a row of cells, each a list of paragraphs.
type Row [][]string

// Grid is how a table is drawn.
type Grid struct {
	Width int
	// Ruled puts a line between rows.
	Ruled bool
	// PaintFirst may colour the first line of each cell in the first column.
	PaintFirst func(string) string
}

// Write draws rows of one-paragraph cells. The first row is the heading.
func Write(w io.Writer, width int, rows [][]string) error {
	wrapped := make([]Row, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			wrapped[i] = append(wrapped[i], []string{cell})
		}
	}
	return Grid{Width: width}.Write(w, wrapped)
}

// Write draws a table. The first row is the heading.
func (g Grid) Write(w io.Writer, rows []Row) error {
	widths := g.naturalWidths(rows)
	g.narrow(widths)

	table := g.newTable(w)
	table.Header(g.wrapRow(rows[0], widths))
	for _, row := range rows[1:] {
		if err := table.Append(g.wrapRow(row, widths)); err != nil {
			return err
		}
	}
	return table.Render()
}

// newTable draws in ASCII, and leaves the text of the cells as it is.
func (g Grid) newTable(w io.Writer) *tablewriter.Table {
	betweenRows := tw.Off
	if g.Ruled {
		betweenRows = tw.On
	}
	look := tw.Rendition{
		Symbols:  tw.NewSymbols(tw.StyleASCII),
		Settings: tw.Settings{Separators: tw.Separators{BetweenRows: betweenRows}},
	}

	return tablewriter.NewTable(w,
		tablewriter.WithEastAsian(tw.Off),
		tablewriter.WithRenderer(renderer.NewBlueprint(look)),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAlignment(tw.AlignLeft),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithRowAlignment(tw.AlignLeft),
	)
}

// wrapRow returns the text of each cell, broken into lines of its column's width.
func (g Grid) wrapRow(row Row, widths []int) []string {
	texts := make([]string, len(row))
	for column, cell := range row {
		var lines []string
		for _, paragraph := range cell {
			lines = append(lines, Wrap(plain.Line(paragraph), widths[column])...)
		}
		if column == 0 && g.PaintFirst != nil && len(lines) > 0 {
			lines[0] = g.PaintFirst(lines[0])
		}
		texts[column] = strings.Join(lines, "\n")
	}
	return texts
}

// naturalWidths returns what each column needs so that nothing wraps, up to the width of the whole table.
func (g Grid) naturalWidths(rows []Row) []int {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for column, cell := range row {
			for _, paragraph := range cell {
				width := min(measure.StringWidth(plain.Line(paragraph)), g.Width)
				widths[column] = max(widths[column], width)
			}
		}
	}
	return widths
}

// narrow takes from the widest column until the table fits.
func (g Grid) narrow(widths []int) {
	total := len("|")
	for _, width := range widths {
		total += len(" ") + width + len(" |")
	}

	last := len(widths) - 1
	for range total - g.Width {
		// The last column has the prose, so it may be half as wide again as the others.
		weights := slices.Clone(widths)
		weights[last] = weights[last] * 2 / 3

		widest := slices.Index(weights, slices.Max(weights))
		if widths[widest] > widestCharacter {
			widths[widest]--
		}
	}
}
