package clickhouse

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

// matrix has a table for each of an engine's source types, with a column for each target type of its group.
type matrix struct {
	source *schema.Catalog
	target dbtest.ClickHouse
	pairs  []typePair
}

// typePair is one column of a matrix.
type typePair struct {
	table  string
	column string
	source sourceType
	target string
}

func (p typePair) String() string {
	return fmt.Sprintf("%s %s to %s", p.source.engine, p.source.sql, p.target)
}

func newMatrix(t *testing.T, engine schema.Engine) matrix {
	m := matrix{target: dbtest.NewClickHouse(t)}

	var sourceDDL strings.Builder
	for i, source := range sourceTypes {
		if source.engine != engine {
			continue
		}

		table := fmt.Sprint("t", i)
		var sourceColumns, targetColumns string
		for j, target := range targetTypes[source.group] {
			column := fmt.Sprint("c", j)
			sourceColumns += fmt.Sprintf(", %s %s NOT NULL", column, source.sql)
			targetColumns += fmt.Sprintf(", %s %s", column, target)
			m.pairs = append(m.pairs, typePair{table: table, column: column, source: source, target: target})
		}
		fmt.Fprintf(&sourceDDL, "CREATE TABLE %s (id numeric(4) PRIMARY KEY%s);\n", table, sourceColumns)
		m.target.Exec(t, fmt.Sprintf("CREATE TABLE {db}.%s (id Int32%s)%s", table, targetColumns, byID))
	}

	m.source = parse(t, engine, sourceDDL.String())
	return m
}

// outcome is what is predicted for a pair's values.
type outcome string

const (
	fitting  outcome = "fitting"
	refused  outcome = "refused"
	wrapped  outcome = "wrapped"
	clamped  outcome = "clamped"
	infinite outcome = "infinite"
	altered  outcome = "altered"
)

// wantOutcomes are the figures of docs/testing.md.
var wantOutcomes = map[outcome]int{fitting: 122, refused: 77, wrapped: 35, clamped: 12, infinite: 1, altered: 30}

func TestVerdictsOnTypesMatchTheEngine(t *testing.T) {
	outcomes := map[outcome]int{}
	for _, engine := range sourceEngines {
		m := newMatrix(t, engine)
		found := errorsAndWarnings(compare(t, m.source, m.target))

		for _, pair := range m.pairs {
			at := slices.IndexFunc(found, func(f diff.Finding) bool {
				return strings.EqualFold(f.Table, pair.table) && strings.EqualFold(f.Column, pair.column)
			})
			if at < 0 {
				outcomes[fitting]++
				pair.checkFits(t, m.target)
			} else {
				outcomes[predictedOutcome(found[at])]++
				pair.checkExample(t, m.target, found[at])
			}
		}
	}

	t.Log(outcomes)
	if !maps.Equal(outcomes, wantOutcomes) {
		t.Errorf("want %v", wantOutcomes)
	}
}

// predictedOutcome reads the message, because it is the message that has to be true.
func predictedOutcome(f diff.Finding) outcome {
	switch {
	case f.Effect == diff.Stops:
		return refused
	case strings.Contains(f.Message, "wraps around"):
		return wrapped
	case strings.Contains(f.Message, "is clamped"):
		return clamped
	case strings.Contains(f.Message, "becomes infinite"):
		return infinite
	default:
		return altered
	}
}

func (p typePair) checkFits(t *testing.T, db dbtest.ClickHouse) {
	for _, sent := range p.source.values {
		arrived, err := p.send(t, db, sent)
		if err != nil || !p.same(sent, arrived) {
			t.Errorf("%v: called fitting, but %.50q arrives as %.50q (%.90v)", p, sent, arrived, err)
		}
	}
}

// checkExample sends a finding's example, which must fare as the finding says.
func (p typePair) checkExample(t *testing.T, db dbtest.ClickHouse, f diff.Finding) {
	sent := expandExample(t, f.Example)
	arrived, err := p.send(t, db, sent)
	changed := err == nil && !p.same(sent, arrived)

	var cameTrue bool
	switch predictedOutcome(f) {
	case refused:
		cameTrue = isRefusedAsSaid(err, f.Message)
	case wrapped:
		cameTrue = changed && isWrapped(sent, arrived)
	case clamped:
		cameTrue = changed && isAtALimit(arrived, f.Message)
	case infinite:
		cameTrue = changed && strings.HasSuffix(arrived, "inf")
	default:
		cameTrue = changed
	}
	if !cameTrue {
		t.Errorf("%v: %.50q arrives as %.50q (%.90v), but: %s", p, sent, arrived, err, f.Message)
	}
}

// send passes a value through the engine's JSONEachRow parser into the target type, and prints it.
// Only the engine's refusal is returned as an error.
func (p typePair) send(t *testing.T, db dbtest.ClickHouse, text string) (string, error) {
	field, err := json.Marshal(text)
	if err != nil {
		t.Fatal(err)
	}
	if p.source.group == numberGroup && p.target != "String" {
		field = []byte(text)
	}

	const query = `SELECT c FROM format(JSONEachRow, $$c %s$$, $${"c": %s}$$) FORMAT JSONCompactStringsEachRow`
	row, err := db.Run(fmt.Sprintf(query, p.target, field))
	if err != nil {
		if !refusesValue.MatchString(err.Error()) {
			t.Fatalf("%v: %.50q did not get to be read: %v", p, text, err)
		}
		return "", err
	}

	var values []string
	if err := json.Unmarshal([]byte(row), &values); err != nil || len(values) != 1 {
		t.Fatalf("%v: the engine sent %q: %v", p, row, err)
	}
	return values[0], nil
}

func (p typePair) same(sent, arrived string) bool {
	return canonical(p.source.group, sent) == canonical(p.source.group, arrived)
}

var (
	trailingZeros = regexp.MustCompile(`(:\d\d)\.0+$|(:\d\d\.\d*[1-9])0+$`)
	booleanDigits = strings.NewReplacer("true", "1", "false", "0")
	repetition    = regexp.MustCompile(`^(.+) repeated (\d+) times$`)
	errorCode     = regexp.MustCompile(`with ClickHouse (\d+)`)
	dateLimits    = regexp.MustCompile(`limited to (\S+) through (\S+)`)
	// refusesValue tells an error about the value from one about the statement or the connection.
	refusesValue = regexp.MustCompile(`at row 1|while reading the value of key c`)
)

// canonical removes the differences in how types print one value.
func canonical(group typeGroup, printed string) string {
	if group != numberGroup {
		return strings.TrimSuffix(trailingZeros.ReplaceAllString(printed, "$1$2"), " 00:00:00")
	}
	if number, ok := new(big.Rat).SetString(booleanDigits.Replace(printed)); ok {
		return number.String()
	}
	return printed
}

// expandExample writes out a long example, which a finding only describes.
func expandExample(t *testing.T, example string) string {
	match := repetition.FindStringSubmatch(example)
	if match == nil {
		return example
	}
	count, err := strconv.Atoi(match[2])
	if err != nil {
		t.Fatal(err)
	}
	return strings.Repeat(match[1], count)
}

// isRefusedAsSaid wants the error code that the message names, if it names one.
func isRefusedAsSaid(err error, message string) bool {
	code := errorCode.FindStringSubmatch(message)
	if code == nil {
		return err != nil
	}
	return failedWithCode(err, code[1])
}

// isWrapped reports whether two numbers differ by a multiple of 256, as they do when any integer type overflows.
func isWrapped(sent, arrived string) bool {
	sentNumber, sentOK := new(big.Rat).SetString(sent)
	arrivedNumber, arrivedOK := new(big.Rat).SetString(arrived)
	if !sentOK || !arrivedOK {
		return false
	}
	difference := new(big.Rat).Sub(sentNumber, arrivedNumber)
	return difference.Quo(difference, big.NewRat(256, 1)).IsInt()
}

// isAtALimit reports whether a value is on the first or the last day that the message names.
func isAtALimit(arrived, message string) bool {
	match := dateLimits.FindStringSubmatch(message)
	day, _, _ := strings.Cut(arrived, " ")
	return match != nil && slices.Contains(match[1:], day)
}

func TestEveryWideningRuns(t *testing.T) {
	leastStatements := map[schema.Engine]int{schema.Oracle: 20, schema.MySQL: 60, schema.Postgres: 35}
	// Where no type holds both sides' values, the fix is advice.
	isAdvice := func(step diff.Step) bool { return strings.HasPrefix(step.Run, "no type of the target holds both") }

	for _, engine := range sourceEngines {
		m := newMatrix(t, engine)
		ran := repair(t, compare(t, m.source, m.target), m.target)
		t.Logf("%s: %+v", engine, ran)
		if ran.automatic < leastStatements[engine] {
			t.Errorf("%s: fewer than %d statements ran", engine, leastStatements[engine])
		}

		for _, f := range errorsAndWarnings(compare(t, m.source, m.target)) {
			if !slices.ContainsFunc(f.Fix, isAdvice) {
				t.Errorf("%s: left: %s to %s: %s %+v", engine, f.Source, f.Target, f.Message, f.Fix)
			}
		}
	}
}
