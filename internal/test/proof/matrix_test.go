package proof

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

// tally counts what the matrix has checked.
type tally struct{ pairs, fitting, examples, probes int }

// wantTally has the figures of docs/testing.md.
var wantTally = tally{pairs: 4482, fitting: 1753, examples: 2790, probes: 2729}

func TestVerdictsOnTypesMatchTheServers(t *testing.T) {
	t.Parallel()
	var databases []typeDatabase
	for _, engine := range dbtest.Engines {
		databases = append(databases, newTypeDatabase(t, engine))
	}

	var checked tally
	for _, source := range databases {
		catalog := read(t, source.Database)
		for _, target := range databases {
			for _, targetTable := range target.tables {
				checkTargetType(t, catalog, source.tables, targetTable, &checked)
			}
		}
	}

	t.Logf("%+v", checked)
	if checked != wantTally {
		t.Errorf("want %+v", wantTally)
	}
}

// worthPairing reports whether anyone would replicate the one type into the other.
func worthPairing(source, target columnType) bool {
	parsesText := source.group == textGroup && target.group == numberGroup
	printsAsText := target.group == textGroup && target.sql != "uuid" && source.group != binaryGroup
	return source.group == target.group || parsesText || printsAsText
}

// checkTargetType sends every source type of a like kind into one target type.
func checkTargetType(t *testing.T, source *schema.Catalog, sourceTables []typeTable, target typeTable, checked *tally) {
	var pairs []typePair
	var names []string
	targetDDL := prelude(target.engine)
	for _, table := range sourceTables {
		if worthPairing(table.columnType, target.columnType) {
			pairs = append(pairs, typePair{source: table, target: target})
			names = append(names, table.name)
			targetDDL += oneColumnTable(table.name, target.columnType)
		}
	}

	r := must(diff.Compare(source, parse(t, target.engine, targetDDL), diff.Options{Tables: names}))
	for _, pair := range pairs {
		var losses []diff.Finding
		for _, f := range r.Findings {
			if f.Table == pair.source.name && f.Column == "c" && f.Severity != diff.Info {
				losses = append(losses, f)
			}
		}
		pair.check(t, losses, checked)
	}
}

type typePair struct {
	source typeTable
	target typeTable
}

func (p typePair) String() string {
	return fmt.Sprintf("%s %s to %s %s", p.source.engine, p.source.sql, p.target.engine, p.target.sql)
}

// check holds the findings on a pair against what the servers do with its values.
func (p typePair) check(t *testing.T, losses []diff.Finding, checked *tally) {
	checked.pairs++
	var lost []string
	for _, text := range p.source.values {
		if !p.survives(t, text) {
			lost = append(lost, text)
		}
	}

	if len(losses) == 0 {
		checked.fitting++
		if len(lost) > 0 {
			t.Errorf("%v: called fitting, but loses %.40q", p, lost)
		}
		return
	}

	for _, f := range losses {
		p.checkExample(t, f, checked)
	}
	p.checkProbes(t, losses, lost)
	checked.probes++
}

// checkExample wants a value that the source holds and the target loses.
func (p typePair) checkExample(t *testing.T, f diff.Finding, checked *tally) {
	example := expandExample(f.Example)
	if !p.source.store(t, example).accepted {
		t.Errorf("%v: the source refuses the example %.40q", p, f.Example)
		return
	}
	// All sessions here are in UTC, where nothing shifts.
	if strings.Contains(f.Message, "c has a time zone") {
		return
	}

	checked.examples++
	if p.survives(t, example) {
		t.Errorf("%v: the example %.40q survives", p, f.Example)
	}
}

// checkProbes wants the findings' probes, taken together, to count just the values that are lost.
func (p typePair) checkProbes(t *testing.T, losses []diff.Finding, lost []string) {
	var conditions []string
	for _, f := range losses {
		_, condition, found := strings.Cut(f.Probe, " WHERE ")
		if !found {
			t.Errorf("%v: no probe: %s", p, f.Message)
			return
		}
		conditions = append(conditions, condition)
	}

	query := fmt.Sprintf("SELECT COUNT(*) FROM %s WHERE %s", p.source.name, strings.Join(conditions, " OR "))
	counted, err := p.source.run(query)
	if err != nil || counted != strconv.Itoa(len(lost)) {
		t.Errorf("%v: counted %s, but it loses %.12q (%v): %.200s", p, counted, lost, err, query)
	}
}

// survives reports whether a value of the source is the same after the target has held it.
func (p typePair) survives(t *testing.T, text string) bool {
	onSource := p.source.store(t, text)
	if !onSource.accepted {
		t.Fatalf("%v: the source refuses %.40q", p, text)
	}

	sent := onSource.printed
	betweenNumbers := p.source.group == numberGroup && p.target.group == numberGroup
	if betweenNumbers || p.source.sql == "boolean" {
		sent = canonical(numberGroup, sent)
	}
	if p.target.group == datetimeGroup {
		sent = strings.TrimSuffix(sent, "+00")
	}
	arrived := p.target.store(t, sent)

	comparedAs := p.source.group
	if p.target.group == numberGroup {
		comparedAs = numberGroup
	}
	return arrived.accepted && canonical(comparedAs, arrived.printed) == canonical(comparedAs, sent)
}

var repetition = regexp.MustCompile(`^(.+) repeated (\d+) times$`)

// expandExample writes out a long example, which a finding only describes.
func expandExample(example string) string {
	match := repetition.FindStringSubmatch(example)
	if match == nil {
		return example
	}
	return strings.Repeat(match[1], must(strconv.Atoi(match[2])))
}
