package report

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/plain"
	"github.com/driftcheck/driftcheck/schema"
)

const contextLines = 3

// writeDiff shows the two definitions of each drifted table as a unified diff.
func writeDiff(w *bufio.Writer, r *diff.Report, o Options) error {
	fmt.Fprintln(w, "#", plain.Line(strings.TrimSpace(r.Name+" "+verdict(r, true))))
	for _, m := range r.Drifted {
		if r.Target == nil {
			break
		}
		// Across engines, the case of a name is spelling.
		blind := r.Source.Engine != r.Target.Engine
		edits := diffLines(definition(m.Source, blind), definition(m.Target, blind))
		if hunks := hunksOf(edits); len(hunks) > 0 {
			fmt.Fprintf(w, "--- %s\n+++ %s\n", fileName("source", m.Source), fileName("target", m.Target))
			for _, h := range hunks {
				h.write(w, o.Color)
			}
		}
	}
	return nil
}

func fileName(side string, t *schema.Table) string {
	if t == nil {
		return "/dev/null"
	}
	return side + "/" + plain.Line(t.ID().String())
}

// edit is a line, with its number on each side counted from 0.
type edit struct {
	sign     byte
	text     string
	from, to int
}

// diffLines has go-diff compare one rune for each distinct line.
func diffLines(a, b []string) (edits []edit) {
	const firstRune = 0xE000 // above the surrogates, which are no runes
	var lines []string
	codes := map[string]rune{}
	encode := func(side []string) (runes []rune) {
		for _, line := range side {
			if _, known := codes[line]; !known {
				codes[line], lines = rune(firstRune+len(lines)), append(lines, line)
			}
			runes = append(runes, codes[line])
		}
		return runes
	}
	from, to := 0, 0
	for _, d := range diffmatchpatch.New().DiffMainRunes(encode(a), encode(b), false) {
		for _, code := range d.Text {
			sign := "- +"[d.Type+1]
			edits = append(edits, edit{sign, lines[code-firstRune], from, to})
			if sign != '+' {
				from++
			}
			if sign != '-' {
				to++
			}
		}
	}
	return edits
}

type hunk []edit

func hunksOf(edits []edit) (hunks []hunk) {
	start, end := 0, -1
	for i, e := range edits {
		if e.sign == ' ' {
			continue
		}
		if end >= 0 && i-contextLines > end {
			hunks, end = append(hunks, edits[start:end]), -1
		}
		if end < 0 {
			start = max(i-contextLines, 0)
		}
		end = min(i+contextLines+1, len(edits))
	}
	if end >= 0 {
		hunks = append(hunks, edits[start:end])
	}
	return hunks
}

func (h hunk) write(w *bufio.Writer, colour bool) {
	counts := map[byte]int{}
	for _, e := range h {
		counts[e.sign]++
	}
	before, after := counts[' ']+counts['-'], counts[' ']+counts['+']
	fmt.Fprintf(w, "@@ -%d,%d +%d,%d @@\n", h[0].from+min(before, 1), before, h[0].to+min(after, 1), after)
	for _, e := range h {
		line := string(e.sign) + plain.Line(e.text)
		if code := map[byte]string{'-': "31", '+': "32"}[e.sign]; colour && code != "" {
			line = "\x1b[" + code + "m" + line + "\x1b[0m"
		}
		fmt.Fprintln(w, line)
	}
}
