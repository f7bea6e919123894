package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
)

// sampleLines gives the first keys of a finding on rows, each with its values if it has them.
func sampleLines(f *diff.Finding) []string {
	keys := make([]string, len(f.Keys))
	for i, key := range f.Keys {
		keys[i] = strings.Join(key, ", ")
		if len(key) > 1 {
			keys[i] = "(" + keys[i] + ")"
		}
	}
	if len(f.Values) == 0 && len(keys) > 0 {
		line := "Keys: " + strings.Join(keys, ", ")
		if more := f.Rows - int64(len(keys)); more > 0 {
			line += fmt.Sprintf(" and %d more", more)
		}
		return []string{line}
	}

	var lines []string
	for i, values := range f.Values {
		line := "Row " + values.Source + values.Target
		if f.Column != "" && i < len(keys) {
			line = fmt.Sprintf("Key %s: %q on the source, %q on the target", keys[i], values.Source, values.Target)
		}
		lines = append(lines, line)
	}
	return lines
}

// mostListed is how many tables whose rows are all equal a report lists, unless it is asked for all.
const mostListed = 20

// verifiedTable gives nil if it has no rows.
func verifiedTable(verified []diff.Verified, all bool) *textTable {
	table := newTextTable("TABLE", "ROWS", "EQUAL", "MISSING", "EXTRA", "DIFFERENT", "CHANGING")
	for _, v := range verified {
		if isClean := v.Equal == v.Rows && v.Extra+v.Changing == 0; isClean && !all && len(verified) > mostListed {
			continue
		}
		cells := []string{(&diff.Finding{Schema: v.Schema, Table: v.Table}).Subject()}
		if v.TargetTable != "" {
			cells[0] += " into " + v.TargetTable
		}
		for _, count := range []int64{v.Rows, v.Equal, v.Missing, v.Extra, v.Different, v.Changing} {
			cells = append(cells, strconv.FormatInt(count, 10))
		}
		table.Rows = append(table.Rows, cells)
	}
	if len(table.Rows) == 0 {
		return nil
	}
	return table
}

func sumVerified(verified []diff.Verified) diff.Verified {
	var sum diff.Verified
	for _, v := range verified {
		sum.Rows += v.Rows
		sum.Equal += v.Equal
		sum.Missing += v.Missing
		sum.Extra += v.Extra
		sum.Different += v.Different
		sum.Changing += v.Changing
	}
	return sum
}

func describeVerified(verified []diff.Verified) string {
	sum := sumVerified(verified)
	return fmt.Sprintf("Of the source's rows, %d of %d are equal: %d missing, %d different, %d still changing; and %d extra.",
		sum.Equal, sum.Rows, sum.Missing, sum.Different, sum.Changing, sum.Extra)
}

func collectVerified(r *diff.Report) []sample {
	if r.Verified == nil {
		return nil
	}
	sum := sumVerified(r.Verified)
	inState := func(state string, rows int64) sample {
		return sample{value: rows, labels: []label{{name: "state", value: state}}}
	}
	return []sample{
		inState("equal", sum.Equal),
		inState("missing", sum.Missing),
		inState("extra", sum.Extra),
		inState("different", sum.Different),
		inState("changing", sum.Changing),
	}
}
