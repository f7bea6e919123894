package verify

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/schema"
)

// Counted is a source table and what was found of its rows.
type Counted struct {
	Pair *match.Pair
	// Columns counts those that were compared.
	Columns int
	*rowcheck.Result
}

// findings are those on one source table.
type findings struct {
	missing, extra *finding.Finding
	// columns has an item for each compared column, which is nil if no row differs in it.
	columns []*finding.Finding
}

func (f findings) all() []*finding.Finding {
	return slices.DeleteFunc(append([]*finding.Finding{f.missing, f.extra}, f.columns...), func(each *finding.Finding) bool {
		return each == nil
	})
}

// Judge takes the results of Tables, in their order.
func (v *Verification) Judge(results [][]rowcheck.Result) ([]*finding.Finding, []Counted, error) {
	if len(results) != len(v.tables) {
		return nil, nil, errors.New("the results are not those of these tables")
	}
	var found []*finding.Finding
	var counted []Counted
	var failure error
	script := newRepair(v)
	for i, t := range v.tables {
		for source, pair := range t.pairs {
			result := &results[i][source]
			if result.Failure != "" {
				failure = fmt.Errorf("the rows of %s could not be read: %s", pair.Source.ID(), result.Failure)
				found = append(found, v.unread(pair, result.Failure))
				continue
			}
			own := v.judgeTable(t, source, result)
			script.add(t, source, result, own)
			found = append(found, own.all()...)
			counted = append(counted, Counted{Pair: pair, Columns: len(t.Target.Columns), Result: result})
		}
	}
	if len(counted) == 0 && failure != nil {
		return nil, nil, failure
	}
	script.write()
	return found, counted, nil
}

func (v *Verification) unread(pair *match.Pair, why string) *finding.Finding {
	v.NotChecked.Add("the rows of "+pair.Source.Name, why)
	f := newFinding(rule.Unreadable, pair)
	f.Effect = finding.Unknown
	f.Message = "The rows of " + pair.Source.Name + " could not be read: " + why + "."
	return f
}

func newFinding(r *rule.Rule, pair *match.Pair) *finding.Finding {
	f := &finding.Finding{Rule: r.ID, Severity: finding.Error, Effect: finding.Silent}
	f.Schema = pair.Source.Schema
	f.Table = pair.Source.Name
	if !strings.EqualFold(pair.Target.Name, pair.Source.Name) || len(pair.Table.Destinations) > 1 {
		f.TargetTable = pair.Target.ID().String()
	}
	return f
}

func (v *Verification) judgeTable(t *table, source int, result *rowcheck.Result) findings {
	pair := t.pairs[source]
	own := findings{
		missing: v.judgeLone(t, pair, rule.RowsMissing, result.Missing, "only on the source"),
		extra:   v.judgeLone(t, pair, rule.RowsExtra, result.Extra, "only on the target"),
		columns: make([]*finding.Finding, len(result.Columns)),
	}
	for i, tally := range result.Columns {
		if tally.Rows > 0 {
			own.columns[i] = v.judgeColumn(pair, &t.Sources[source].Columns[i], &t.Target.Columns[i], tally)
		}
	}

	if result.Changing > 0 {
		v.NotChecked.Add(countRows(result.Changing)+" of "+pair.Source.Name, "they kept changing; verify again")
	}
	for _, doubt := range result.Doubts {
		v.NotChecked.Add("whether the rows that differ were only on their way", doubt)
	}
	return own
}

func countRows(rows int64) string {
	if rows == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", rows)
}

func (v *Verification) judgeLone(t *table, pair *match.Pair, r *rule.Rule, tally rowcheck.Tally, where string) *finding.Finding {
	if tally.Rows == 0 {
		return nil
	}
	f := newFinding(r, pair)
	f.Rows = tally.Rows
	f.Samples = tally.First
	f.Message = countRows(tally.Rows) + " " + agree(tally.Rows, "is|are") + " " + where

	cause := v.firstFinding(pair.Source.ID(), "", rule.Explaining(r))
	// A value that is altered makes another row, where it is a part of what identifies one.
	for _, column := range t.Sources[0].Columns[:cmp.Or(t.Keys, len(t.Target.Columns))] {
		altering := v.firstFinding(pair.Source.ID(), column.Name, rule.ExplainingValues(rowcheck.Rounded))
		if cause == nil && altering != nil && altering.Effect == finding.Silent {
			cause = altering
		}
	}
	f.Message += blame(f, cause) + "."
	if t.Keys == 0 {
		f.Message += " The table has no key, so a row that differs counts as missing and as extra."
	}
	return f
}

// blame gives a finding its cause, which may be nil, and returns the words for that.
func blame(f, cause *finding.Finding) string {
	if cause == nil {
		return ""
	}
	f.Cause = cmp.Or(f.Cause, cause.Rule)
	return ": " + cause.Rule + " on " + cmp.Or(cause.Column, cause.Table, cause.Object)
}

// firstFinding looks for an error or a warning of some rules: on a column if one is given, on its table, or on no table.
func (v *Verification) firstFinding(table schema.Name, column string, rules []*rule.Rule) *finding.Finding {
	candidates := slices.Concat(v.schemaFindings[table], v.schemaFindings[schema.Name{}])
	for _, r := range rules {
		for _, f := range candidates {
			isOnIt := f.Column == column && f.Severity != finding.Info || f.Column == "" && f.Severity == finding.Error
			if f.Rule == r.ID && isOnIt {
				return f
			}
		}
	}
	return nil
}

// mannerWords follow a number of rows. Of two forms, the first is for one row.
var mannerWords = map[rowcheck.Manner]string{
	rowcheck.NoClock:    "lost its time of day|lost their time of day",
	rowcheck.NoFraction: "lost a fraction of a second",
	rowcheck.Shifted:    "is off by a time zone|are off by a time zone",
	rowcheck.Rounded:    "was rounded|were rounded",
	rowcheck.Clamped:    "did not fit the range",
	rowcheck.Cut:        "was cut short|were cut short",
	rowcheck.Garbled:    "lost characters",
	rowcheck.Respelled:  "differs in letter case or trailing blanks|differ in letter case or trailing blanks",
	rowcheck.Nulled:     "is NULL only on the target|are NULL only on the target",
	rowcheck.Other:      "has another value|have another value",
}

func agree(rows int64, forms string) string {
	one, several, differ := strings.Cut(forms, "|")
	if rows == 1 || !differ {
		return one
	}
	return several
}

func (v *Verification) judgeColumn(
	pair *match.Pair, source, target *rowcheck.Column, tally rowcheck.ColumnTally,
) *finding.Finding {
	f := newFinding(rule.RowsDiffer, pair)
	f.Column = source.Name
	f.Source = source.Type
	f.Target = target.Type
	f.Rows = tally.Rows
	f.Samples = tally.First

	commonestFirst := func(a, b rowcheck.Manner) int {
		return cmp.Or(cmp.Compare(tally.Manners[b], tally.Manners[a]), cmp.Compare(a, b))
	}
	var sentences []string
	for _, manner := range slices.SortedFunc(maps.Keys(tally.Manners), commonestFirst) {
		rows := tally.Manners[manner]
		f.Variant = cmp.Or(f.Variant, string(manner))
		cause := v.firstFinding(pair.Source.ID(), source.Name, rule.ExplainingValues(manner))
		sentences = append(sentences, countRows(rows)+" "+agree(rows, mannerWords[manner])+blame(f, cause)+".")
	}
	f.Message = strings.Join(sentences, " ")
	return f
}
