package rows

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
)

const (
	// firstFew is the samples of a finding, and longestShown the characters of a value in one.
	firstFew     = 5
	longestShown = 80
	// mostKeptBytes bounds the rows that a run keeps for a repair.
	mostKeptBytes = 32 << 20
)

// resultOf gives the result that a side's rows count for.
func (t *table) resultOf(s *side) *rowcheck.Result {
	if s.sign < 0 {
		return &t.results[0]
	}
	return &t.results[s.index]
}

// recordSight takes the rows of one key as wrong. The doubt may be "".
func (t *table) recordSight(s sight, doubt string) {
	paired := min(len(s.source), len(s.target))
	for i := range paired {
		t.recordDifferent(s.source[i], s.target[i], differingColumns(s.source[i], s.target[i]))
	}
	for _, seen := range s.source[paired:] {
		if t.recordLone(seen.side, 1) {
			t.addSample(&t.resultOf(seen.side).Missing, seen, rowcheck.Sample{Source: t.shownRow(seen)})
			t.keep(seen.side, rowcheck.Difference{Source: seen.row, Copies: seen.copies})
		}
	}
	for _, seen := range s.target[paired:] {
		if t.recordLone(seen.side, 1) {
			t.addSample(&t.results[0].Extra, seen, rowcheck.Sample{Target: t.shownRow(seen)})
			t.keep(seen.side, rowcheck.Difference{Target: seen.row, Copies: seen.copies})
		}
	}
	if len(s.source)+len(s.target) > 0 {
		t.addDoubt(doubt)
	}
}

// recordLone counts rows that only one side has. It reports whether they are wrong.
func (t *table) recordLone(s *side, rows int64) bool {
	result := t.resultOf(s)
	switch {
	case s.sign > 0 && t.check.IgnoresMissing:
		result.Unjudged += rows
		return false
	case s.sign > 0:
		result.Missing.Rows += rows
	case t.check.IgnoresExtra:
		return false
	default:
		result.Extra.Rows += rows
	}
	return true
}

// recordUnseen counts rows of which only the hash is known. Their number is below zero if they are the target's.
func (t *table) recordUnseen(e entry, rows int64, doubt string) {
	s := t.sides[e.side]
	if rows != 0 && t.recordLone(s, max(rows, -rows)) {
		t.addDoubt(doubt)
		t.cut(t.resultOf(s))
	}
}

func (t *table) recordChanging(s sight) {
	for _, seen := range s.source {
		t.resultOf(seen.side).Changing++
	}
	t.results[0].Changing += int64(max(len(s.target)-len(s.source), 0))
}

func (t *table) recordDifferent(source, target seenRow, columns []int) {
	result := t.resultOf(source.side)
	result.Different++
	for _, i := range columns {
		tally := &result.Columns[i]
		tally.Rows++
		if tally.Manners == nil {
			tally.Manners = map[rowcheck.Manner]int64{}
		}
		tally.Manners[target.side.Columns[i].MannerOf(source.normal(i), target.normal(i))]++

		var sample rowcheck.Sample
		if t.ShowsValues {
			sample = rowcheck.Sample{Source: source.shown(i), Target: target.shown(i)}
		}
		t.addSample(&tally.Tally, source, sample)
	}
	t.keep(source.side, rowcheck.Difference{Source: source.row, Target: target.row})
}

func (t *table) addDoubt(doubt string) {
	if doubts := &t.results[0].Doubts; doubt != "" && !slices.Contains(*doubts, doubt) {
		*doubts = append(*doubts, doubt)
	}
}

func (t *table) keep(s *side, difference rowcheck.Difference) {
	result := t.resultOf(s)
	if !t.KeepsRows || result.IsCut {
		return
	}
	if len(result.Differences) == rowcheck.MostKept || !t.mayKeep(difference.Source.Size()+difference.Target.Size()) {
		t.cut(result)
		return
	}
	result.Differences = append(result.Differences, difference)
}

// mayKeep takes some bytes from what the run may keep, if that many are left.
func (t *table) mayKeep(size int) bool {
	if t.keptBytes.Add(int64(size)) <= mostKeptBytes {
		return true
	}
	t.keptBytes.Add(-int64(size))
	return false
}

// cut gives up the rows of a result that cannot have them all.
func (t *table) cut(result *rowcheck.Result) {
	for _, difference := range result.Differences {
		t.keptBytes.Add(-int64(difference.Source.Size() + difference.Target.Size()))
	}
	result.Differences = nil
	result.IsCut = t.KeepsRows
}

func (s seenRow) shown(column int) string {
	text := []rune(s.side.Columns[column].Shown(s.row[column]))
	if len(text) > longestShown {
		return string(text[:longestShown]) + "..."
	}
	return string(text)
}

// shownRow is "" unless values were asked for.
func (t *table) shownRow(seen seenRow) string {
	if !t.ShowsValues {
		return ""
	}
	values := make([]string, len(seen.row))
	for i := range values {
		values[i] = seen.shown(i)
	}
	return "(" + strings.Join(values, ", ") + ")"
}

// addSample keeps the samples with the lowest keys.
func (t *table) addSample(tally *rowcheck.Tally, seen seenRow, sample rowcheck.Sample) {
	if t.check.Keys == 0 && !t.ShowsValues {
		return
	}
	for i := range t.check.Keys {
		sample.Key = append(sample.Key, seen.side.Columns[i].Shown(seen.row[i]))
	}
	at, _ := slices.BinarySearchFunc(tally.First, sample, func(a, b rowcheck.Sample) int {
		return slices.CompareFunc(a.Key, b.Key, compareShown)
	})
	if at < firstFew {
		tally.First = slices.Insert(tally.First, at, sample)
		tally.First = tally.First[:min(len(tally.First), firstFew)]
	}
}

// compareShown puts numbers in their own order, and before any text.
func compareShown(a, b string) int {
	numberOf := func(text string) float64 {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return number
		}
		return math.Inf(1)
	}
	return cmp.Or(cmp.Compare(numberOf(a), numberOf(b)), cmp.Compare(a, b))
}
