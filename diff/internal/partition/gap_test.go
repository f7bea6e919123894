package partition

import (
	"fmt"
	"math/rand/v2"
	"slices"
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

func level(d *dialect.Dialect, domain value.Domain, layout schema.Partitioning) *Level {
	if layout.Key == nil {
		layout.Key = []schema.IndexPart{{Column: "k"}}
	}
	return Read(&layout, Table{Dialect: d, Column: func(name string) (string, value.Domain) { return name, domain }})
}

func upTo(bound string) schema.Partitioning {
	return schema.Partitioning{Method: schema.ByRange, Partitions: []schema.Partition{{To: []string{bound}}}}
}

func gapText(source, target *Level) (text string) {
	for _, gap := range Gaps(source, target, func(string) bool { return true }) {
		for _, span := range gap.Keys.Spans {
			text += fmt.Sprint(gap.Level.Literals(span.From), gap.Level.Literals(span.To))
		}
		text += dialect.When(gap.Keys.Null, "NULL") + dialect.When(gap.Unknown, "unknown")
	}
	return text
}

func TestGaps(t *testing.T) {
	tiny, days, interval := value.Int(8, true), value.Dates(1000, 9999), upTo("10")
	interval.Interval = "10"
	byYear := upTo("2027")
	byYear.Key = []schema.IndexPart{{Expression: "year(`k`)"}}
	for name, c := range map[string]struct {
		source, target *Level
		want           string
	}{
		"a shorter range":        {level(mysql.Dialect, tiny, upTo("20")), level(mysql.Dialect, tiny, upTo("10")), "[10] [20]"},
		"the type bounds it":     {nil, level(mysql.Dialect, tiny, upTo("100")), "[100] [128]"},
		"NULL sorts otherwise":   {level(mysql.Dialect, tiny, upTo("10")), level(oracle.Dialect, tiny, upTo("10")), "NULL"},
		"an interval never ends": {level(oracle.Dialect, tiny, upTo("99")), level(oracle.Dialect, tiny, interval), ""},
		"a function of the date": {level(oracle.Dialect, days, upTo("'2027-02-01'")), level(mysql.Dialect, days, byYear), "['2027-01-01'] ['2027-02-01']"},
		"an expression":          {nil, level(oracle.Dialect, tiny, upTo("f(1)")), "unknown"},
	} {
		if got := gapText(c.source, c.target); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	if end, ends := level(mysql.Dialect, days, byYear).End(); !ends || end.Format(time.DateOnly) != "2027-01-01" {
		t.Errorf("ends %v", end)
	}
}

// TestGapsAgreeWithTryingEveryKey draws lists and ranges over a few keys.
func TestGapsAgreeWithTryingEveryKey(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func() (*Level, []int) {
		layout, keys := schema.Partitioning{Method: []schema.PartitionMethod{schema.ByRange, schema.ByList}[random.IntN(2)]}, []int{}
		for k := random.IntN(3); k < 12; k += 1 + random.IntN(3) {
			part := schema.Partition{Values: [][]string{{fmt.Sprint(k)}}}
			if keys = append(keys, k); layout.Method == schema.ByRange {
				part, keys = schema.Partition{From: []string{fmt.Sprint(k)}, To: []string{fmt.Sprint(k + 2)}}, append(keys, k+1)
				k++
			}
			layout.Partitions = append(layout.Partitions, part)
		}
		return level(postgres.Dialect, value.Int(16, true), layout), keys
	}
	for range 500 {
		source, sent := draw()
		target, taken := draw()
		var got []string
		for _, gap := range Gaps(source, target, func(string) bool { return false }) {
			for _, span := range gap.Keys.Spans {
				values, _ := target.Values(span)
				for _, v := range values {
					got = append(got, target.Literals(v)...)
				}
			}
		}
		want := slices.DeleteFunc(slices.Clone(sent), func(k int) bool { return slices.Contains(taken, k) })
		if "["+strings.Join(got, " ")+"]" != fmt.Sprint(want) {
			t.Fatalf("%v into %v: got %v", sent, taken, got)
		}
	}
}
