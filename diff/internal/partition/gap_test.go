package partition

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/dialect/oracle"
	"github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	tinyint = value.Int(8, true)
	dates   = value.Dates(1000, 9999)
	texts   = value.Domain{Family: value.Text}
)

// read takes every column to hold the domain's values.
func read(engine *dialect.Dialect, domain value.Domain, partitioning *schema.Partitioning) *Level {
	return Read(partitioning, Table{
		Dialect: engine,
		Column:  func(name string) (string, value.Domain) { return name, domain },
	})
}

func by(method schema.PartitionMethod, column string, partitions ...schema.Partition) *schema.Partitioning {
	return &schema.Partitioning{Method: method, Key: []schema.IndexPart{{Column: column}}, Partitions: partitions}
}

// upTo has a range partition on k for each bound.
func upTo(bounds ...string) *schema.Partitioning {
	partitioning := by(schema.ByRange, "k")
	for _, bound := range bounds {
		partitioning.Partitions = append(partitioning.Partitions, schema.Partition{Name: "p" + bound, To: []string{bound}})
	}
	return partitioning
}

// listing has a list partition for each value.
func listing(column string, literals ...string) *schema.Partitioning {
	partitioning := by(schema.ByList, column)
	for _, literal := range literals {
		partitioning.Partitions = append(partitioning.Partitions, schema.Partition{Values: [][]string{{literal}}})
	}
	return partitioning
}

func onExpression(expression string, partitioning *schema.Partitioning) *schema.Partitioning {
	partitioning.Key = []schema.IndexPart{{Expression: expression}}
	return partitioning
}

func describeSpans(level *Level, spans []Span) string {
	var words []string
	for _, span := range spans {
		words = append(words, level.Literals(span.From)[0]+".."+level.Literals(span.To)[0])
	}
	return strings.Join(words, " ")
}

func describeGaps(source, target *Level) string {
	var gaps []string
	for _, gap := range Gaps(source, target, func(string) bool { return true }) {
		text := describeSpans(gap.Level, gap.Keys.Spans)
		if gap.Keys.Null {
			text += " NULL"
		}
		if gap.Unknown {
			text += " unknown"
		}
		if gap.Parent != nil {
			text += " in " + gap.Parent.Name
		}
		gaps = append(gaps, strings.TrimSpace(text))
	}
	return strings.Join(gaps, "; ")
}

func TestGaps(t *testing.T) {
	interval := upTo("10")
	interval.Interval = "10"
	withDefault := by(schema.ByList, "k", schema.Partition{Default: true})
	halfOfHashes := by(schema.ByHash, "k", schema.Partition{Modulus: 2})
	allHashes := by(schema.ByHash, "k", schema.Partition{Modulus: 2}, schema.Partition{Modulus: 2, Remainder: 1})
	enum := value.Domain{Family: value.Enum, Labels: []string{"a", "b"}}

	tests := []struct {
		name           string
		source, target *Level
		want           string
	}{
		{"a shorter range", read(mysql.Dialect, tinyint, upTo("20")), read(mysql.Dialect, tinyint, upTo("10")), "10..20"},
		{"the type bounds it", nil, read(mysql.Dialect, tinyint, upTo("100")), "100..128"},
		{"so do an enum's labels", nil, read(postgres.Dialect, enum, listing("k", "'a'", "NULL")), "'b'..'b'"},
		{"NULL sorts otherwise", read(mysql.Dialect, tinyint, upTo("10")), read(oracle.Dialect, tinyint, upTo("10")), "NULL"},
		{"an interval never ends", read(oracle.Dialect, tinyint, upTo("99")), read(oracle.Dialect, tinyint, interval), ""},
		{"a default takes the rest", nil, read(postgres.Dialect, tinyint, withDefault), ""},
		{"padded text", read(oracle.Dialect, texts, listing("k", "'a '")), read(postgres.Dialect, texts, listing("k", "'a'")), ""},
		{"no partition yet", nil, read(postgres.Dialect, tinyint, upTo()), "-128..128 NULL"},
		{"partitions left to the engine", nil, read(mysql.Dialect, tinyint, upTo()), ""},
		{"a missing remainder", nil, read(postgres.Dialect, tinyint, halfOfHashes), "-128..128 NULL"},
		{"every remainder", nil, read(postgres.Dialect, tinyint, allHashes), ""},
		{
			"a function of the date",
			read(oracle.Dialect, dates, upTo("'2027-02-01'")),
			read(mysql.Dialect, dates, onExpression("year(`k`)", upTo("2027"))),
			"'2027-01-01'..'2027-02-01'",
		},
		{"a bound that is an expression", nil, read(oracle.Dialect, tinyint, upTo("f(1)")), "unknown"},
		{"a key that is an expression", nil, read(mysql.Dialect, tinyint, onExpression("k % 4", upTo("2"))), "unknown"},
		{
			"the same expression on both sides",
			read(mysql.Dialect, tinyint, onExpression("k % 4", upTo("3"))),
			read(mysql.Dialect, tinyint, onExpression("k%4", upTo("2"))),
			"2..3",
		},
	}
	for _, test := range tests {
		if got := describeGaps(test.source, test.target); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestGapsInSubpartitions(t *testing.T) {
	source := upTo("10", "20")
	source.Partitions[0].Sub = listing("j", "1")
	source.Partitions[1].Sub = listing("j", "1", "2")
	sourceLevel := read(oracle.Dialect, tinyint, source)

	target := upTo("10", "20")
	target.Template = listing("j", "1")
	if got := describeGaps(sourceLevel, read(oracle.Dialect, tinyint, target)); got != "2..3 in p20" {
		t.Errorf("with the same first key: %q", got)
	}
	if got := describeGaps(sourceLevel, read(oracle.Dialect, tinyint, listing("j", "2"))); got != "1..2" {
		t.Errorf("with the second key alone: %q", got)
	}
}

func TestPieces(t *testing.T) {
	source := read(mysql.Dialect, tinyint, upTo("10", "20", "MAXVALUE"))
	target := read(mysql.Dialect, tinyint, upTo("15"))
	gap := Gaps(source, target, func(string) bool { return false })[0]

	var got []string
	for _, piece := range gap.Pieces(source) {
		widened := target.Widen(piece.Spans[0])
		got = append(got, piece.Partition.Name+" "+describeSpans(target, []Span{widened}))
	}
	if want := []string{"p20 15..20", "pMAXVALUE 20..MAXVALUE"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSame(t *testing.T) {
	tests := []struct {
		a, b *schema.Partitioning
		want bool
	}{
		{nil, nil, true},
		{nil, upTo("1"), false},
		{upTo("1", "2"), upTo("1.0", "2"), true},
		{upTo("1", "3"), upTo("2", "3"), false},
		{listing("k", "1", "2"), listing("K", "2", "1"), true},
		{listing("k", "1"), listing("j", "1"), false},
		{&schema.Partitioning{Method: schema.ByHash, Count: 2}, &schema.Partitioning{Method: schema.ByHash, Count: 4}, false},
	}
	for _, test := range tests {
		if got := Same(read(mysql.Dialect, tinyint, test.a), read(mysql.Dialect, tinyint, test.b)); got != test.want {
			t.Errorf("%+v and %+v: got %v", test.a, test.b, got)
		}
	}
}

func TestDateFunctions(t *testing.T) {
	newYear := time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC)
	tests := []struct{ key, atNewYear, secondLater string }{
		{"YEAR(k)", "2027", "2028"},
		{"to_days(`k`)", "740347", "740348"},
		{"to_seconds(k)", "63965980800", "63965980801"},
		{"unix_timestamp(k)", "1798761600", "1798761601"},
	}
	for _, test := range tests {
		level := read(mysql.Dialect, dates, onExpression(test.key, upTo(test.atNewYear)))
		if end, ends := level.End(); !ends || !end.Equal(newYear) {
			t.Errorf("%s: it ends at %v", test.key, end)
		}
		got := slices.Concat(level.Bound(At(newYear)), level.Bound(At(newYear.Add(time.Second))))
		if !slices.Equal(got, []string{test.atNewYear, test.secondLater}) {
			t.Errorf("%s: the bounds are %v", test.key, got)
		}
	}
	if _, ends := read(mysql.Dialect, dates, upTo("MAXVALUE")).End(); ends {
		t.Error("a range up to MAXVALUE ends")
	}
}

// randomLevel draws a list, or ranges two keys wide, over a few keys, and returns those that it accepts.
func randomLevel(random *rand.Rand) (*Level, []string) {
	const keyLimit = 12
	isList := random.IntN(2) == 0
	ranges := by(schema.ByRange, "k")
	var keys []string
	for key := random.IntN(3); key < keyLimit; key += 1 + random.IntN(3) {
		keys = append(keys, strconv.Itoa(key))
		if isList {
			continue
		}
		ranges.Partitions = append(ranges.Partitions, schema.Partition{From: []string{strconv.Itoa(key)}, To: []string{strconv.Itoa(key + 2)}})
		key++
		keys = append(keys, strconv.Itoa(key))
	}

	if isList {
		return read(postgres.Dialect, tinyint, listing("k", keys...)), keys
	}
	return read(postgres.Dialect, tinyint, ranges), keys
}

func TestGapsAgreeWithTryingEveryKey(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		source, sent := randomLevel(random)
		target, taken := randomLevel(random)

		var got []string
		for _, gap := range Gaps(source, target, func(string) bool { return false }) {
			for _, span := range gap.Keys.Spans {
				keys, _ := target.Values(span)
				for _, key := range keys {
					got = append(got, target.Literals(key)...)
				}
			}
		}

		want := slices.DeleteFunc(slices.Clone(sent), func(key string) bool { return slices.Contains(taken, key) })
		if !slices.Equal(got, want) {
			t.Fatalf("%v into %v: got %v", sent, taken, got)
		}
	}
}
