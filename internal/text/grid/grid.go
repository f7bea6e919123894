// Package grid draws tables that fit a terminal and survive being pasted.
package grid

import (
	"io"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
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
	// PaintFirst may colour the lines of the first column.
	PaintFirst func(string) string
}

// cells measures the same in every locale, so that the same input gives the same bytes.
var cells = &runewidth.Condition{}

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
	widths := g.fit(rows)
	between := tw.Off
	if g.Ruled {
		between = tw.On
	}
	table := tablewriter.NewTable(w, tablewriter.WithEastAsian(tw.Off),
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{Symbols: tw.NewSymbols(tw.StyleASCII), Settings: tw.Settings{Separators: tw.Separators{BetweenRows: between}}})),
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithHeaderAlignment(tw.AlignLeft), tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithRowAutoWrap(tw.WrapNone), tablewriter.WithRowAlignment(tw.AlignLeft))
	for i, row := range rows {
		texts := make([]string, len(row))
		for j, cell := range row {
			var lines []string
			for _, paragraph := range cell {
				lines = append(lines, Wrap(plain.Line(paragraph), widths[j])...)
			}
			if j == 0 && g.PaintFirst != nil && len(lines) > 0 {
				lines[0] = g.PaintFirst(lines[0])
			}
			texts[j] = strings.Join(lines, "\n")
		}
		if i == 0 {
			table.Header(texts)
		} else if err := table.Append(texts); err != nil {
			return err
		}
	}
	return table.Render()
}

// fit narrows the widest columns until the table fits, the last one least.
func (g Grid) fit(rows []Row) []int {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for j, cell := range row {
			for _, paragraph := range cell {
				widths[j] = min(max(widths[j], cells.StringWidth(plain.Line(paragraph))), g.Width)
			}
		}
	}
	excess := 3*len(widths) + 1 - g.Width
	for _, width := range widths {
		excess += width
	}
	for ; excess > 0; excess-- {
		weighed := slices.Clone(widths)
		weighed[len(widths)-1] = weighed[len(widths)-1] * 2 / 3
		if widest := slices.Index(weighed, slices.Max(weighed)); widths[widest] > 2 {
			widths[widest]--
		}
	}
	return widths
}

// Wrap breaks a text at blanks, and a word that is too long after a dot or else anywhere.
func Wrap(text string, width int) (lines []string) {
	for cells.StringWidth(text) > width {
		head := cells.Truncate(text, max(width, 2), "")
		cut := len(head)
		if blank := strings.LastIndexByte(head, ' '); cut < len(text) && text[cut] != ' ' && blank > 0 {
			cut = blank
		} else if dot := strings.LastIndexByte(head, '.'); blank < 0 && dot > 0 && cut < len(text) && text[cut] != ' ' {
			cut = dot + 1
		}
		if cut == 0 || cut == len(text) {
			break
		}
		lines, text = append(lines, text[:cut]), strings.TrimLeft(text[cut:], " ")
	}
	return append(lines, text)
}
