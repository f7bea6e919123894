package report

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/plain"
	"github.com/driftcheck/driftcheck/schema"
)

const contextLines = 3

// writeDiff shows the two definitions of each drifted table as a unified diff.
func writeDiff(w *bufio.Writer, pairs []*diff.Report, options Options) error {
	for _, r := range pairs {
		fmt.Fprintln(w, "#", plain.Line(strings.TrimSpace(r.Name+" "+verdictOf(r).String())))
		if r.Source == nil || r.Target == nil {
			continue
		}

		// Each engine has its own case for names, so across engines it is no difference.
		style := definitionStyle{lowerCaseNames: r.Source.Engine != r.Target.Engine}
		for _, match := range r.Drifted {
			source := diffSide{name: nameOfTable(match.Source), lines: style.table(match.Source)}
			target := diffSide{name: nameOfTable(match.Target), lines: style.table(match.Target)}
			writeHunks(w, source, target, options.Color)
		}
		for _, both := range r.Definitions {
			source := diffSide{name: both.Name, lines: linesOf(both.Source)}
			target := diffSide{name: both.Name, lines: linesOf(both.Target)}
			writeHunks(w, source, target, options.Color)
		}
	}
	return nil
}

// diffSide is one side's definition of something. It has no lines if that side lacks it.
type diffSide struct {
	name  schema.Name
	lines []string
}

func nameOfTable(table *schema.Table) schema.Name { return cmp.Or(table, &schema.Table{}).ID() }

func linesOf(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(text), "\n")
}

func writeHunks(w *bufio.Writer, source, target diffSide, inColor bool) {
	hunks := hunksOf(diffLines(source.lines, target.lines))
	if len(hunks) == 0 {
		return
	}
	fmt.Fprintln(w, "---", source.path("source"))
	fmt.Fprintln(w, "+++", target.path("target"))
	for _, h := range hunks {
		h.write(w, inColor)
	}
}

func (s diffSide) path(folder string) string {
	if len(s.lines) == 0 {
		return "/dev/null"
	}
	return folder + "/" + plain.Line(s.name.String())
}

// sign is the first character of a line of a diff.
type sign string

const (
	kept    sign = " "
	removed sign = "-"
	added   sign = "+"
)

var (
	signs = map[diffmatchpatch.Operation]sign{
		diffmatchpatch.DiffEqual:  kept,
		diffmatchpatch.DiffDelete: removed,
		diffmatchpatch.DiffInsert: added,
	}
	signColors = map[sign]color{removed: red, added: green}
)

type diffLine struct {
	sign sign
	text string
	// before counts the lines of each side that come before this one.
	before lineCounts
}

type lineCounts struct {
	source int
	target int
}

func (c *lineCounts) count(s sign) {
	if s != added {
		c.source++
	}
	if s != removed {
		c.target++
	}
}

// diffLines has go-diff compare one rune for each distinct line.
func diffLines(source, target []string) []diffLine {
	const firstCode = 0xE000 // above the surrogates, which are no runes

	var texts []string
	codes := map[string]rune{}
	encode := func(lines []string) []rune {
		encoded := make([]rune, len(lines))
		for i, text := range lines {
			if _, known := codes[text]; !known {
				codes[text] = rune(firstCode + len(texts))
				texts = append(texts, text)
			}
			encoded[i] = codes[text]
		}
		return encoded
	}
	runs := diffmatchpatch.New().DiffMainRunes(encode(source), encode(target), false)

	var lines []diffLine
	var seen lineCounts
	for _, run := range runs {
		for _, code := range run.Text {
			line := diffLine{sign: signs[run.Type], text: texts[code-firstCode], before: seen}
			lines = append(lines, line)
			seen.count(line.sign)
		}
	}
	return lines
}

type hunk []diffLine

// hunksOf gives each changed line its context, and joins those whose contexts touch.
func hunksOf(lines []diffLine) []hunk {
	var hunks []hunk
	var start, end int // of the last hunk
	for i, line := range lines {
		if line.sign == kept {
			continue
		}

		contextStart := max(i-contextLines, 0)
		if len(hunks) == 0 || contextStart > end {
			hunks = append(hunks, nil)
			start = contextStart
		}
		end = min(i+contextLines+1, len(lines))
		hunks[len(hunks)-1] = lines[start:end]
	}
	return hunks
}

func (h hunk) write(w *bufio.Writer, inColor bool) {
	var size lineCounts
	for _, line := range h {
		size.count(line.sign)
	}
	before := h[0].before
	fmt.Fprintf(w, "@@ -%s +%s @@\n", lineRange(before.source, size.source), lineRange(before.target, size.target))

	for _, line := range h {
		text := string(line.sign) + plain.Line(line.text)
		if inColor && line.sign != kept {
			text = signColors[line.sign].paint(text)
		}
		fmt.Fprintln(w, text)
	}
}

// lineRange is "first,count". An empty range names the line before it.
func lineRange(linesBefore, count int) string {
	first := linesBefore
	if count > 0 {
		first++
	}
	return fmt.Sprintf("%d,%d", first, count)
}
