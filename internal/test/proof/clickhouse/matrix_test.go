package clickhouse

import (
	"encoding/json"
	"fmt"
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

// sourceType is a declared type with values from its boundaries.
type sourceType struct {
	engine     schema.Engine
	group, sql string
	values     []string
}

func of(engine schema.Engine, group, sql string, values ...string) sourceType {
	return sourceType{engine, group, sql, values}
}

var sourceTypes = []sourceType{
	of(schema.MySQL, "number", "tinyint", "-128", "127"),
	of(schema.MySQL, "number", "int", "-2147483647", "2147483647"),
	of(schema.MySQL, "number", "int unsigned", "0", "4294967295"),
	of(schema.MySQL, "number", "bigint unsigned", "0", "18446744073709551615"),
	of(schema.MySQL, "number", "decimal(5,2)", "-999.99", "999.99", "0.01"),
	of(schema.MySQL, "number", "double", "1.5e300", "-1.2345678901234567"),
	of(schema.Postgres, "number", "smallint", "-32768", "32767"),
	of(schema.Postgres, "number", "bigint", "-9223372036854775807", "9223372036854775807"),
	of(schema.Postgres, "number", "numeric(12,4)", "-99999999.9999", "0.0001"),
	of(schema.Postgres, "number", "boolean", "0", "1"),
	of(schema.Oracle, "number", "NUMBER(4)", "-9999", "9999"),
	of(schema.Oracle, "number", "NUMBER(30)", strings.Repeat("9", 30), "-1"),
	of(schema.MySQL, "moment", "date", "1000-01-01", "9999-12-31"),
	of(schema.MySQL, "moment", "datetime(6)", "1000-01-01 00:00:00", "9999-12-31 23:59:59.999999"),
	of(schema.MySQL, "moment", "timestamp", "1970-01-01 00:00:01", "2038-01-19 03:14:07"),
	of(schema.MySQL, "moment", "timestamp(3)", "1970-01-01 00:00:01", "2038-01-19 03:14:07.999"),
	of(schema.Postgres, "moment", "timestamp(3)", "1000-01-01 00:00:00", "9999-12-31 23:59:59.999"),
	of(schema.Oracle, "moment", "DATE", "1000-01-01 00:00:00", "9999-12-31 23:59:59"),
	of(schema.MySQL, "clock", "time(3)", "-838:59:59", "14:30:05.123"),
	of(schema.Postgres, "clock", "time(0)", "00:00:00", "23:59:59"),
	of(schema.MySQL, "text", "varchar(5)", "x", "😀😀😀😀😀"),
	of(schema.MySQL, "text", "enum('new','paid')", "new", "paid"),
	of(schema.MySQL, "text", "enum('paid','it''s','new')", "new", "paid", "it's"),
	of(schema.Postgres, "text", "char(3)", "xyz", "汉汉汉"),
	of(schema.Postgres, "text", "text", "x", strings.Repeat("汉", 400)),
	of(schema.Postgres, "text", "uuid", "0b9d6f0e-52a1-4c35-9d0e-3f6f4b1c7a21"),
	of(schema.Oracle, "text", "VARCHAR2(20 CHAR)", "x", strings.Repeat("é", 20)),
}

var targetTypes = map[string][]string{
	"number": {"Bool", "Int8", "UInt8", "Int32", "UInt32", "Int64", "UInt64", "Int128", "Decimal(5, 2)", "Decimal(18, 0)", "Decimal(38, 4)", "Float32", "Float64", "String"},
	"moment": {"Date", "Date32", "DateTime", "DateTime64(0)", "DateTime64(3)", "DateTime64(6, 'UTC')", "DateTime64(8)", "DateTime64(9)", "String"},
	"clock":  {"Time", "Time64(3)", "String"},
	"text":   {"String", "LowCardinality(String)", "FixedString(3)", "FixedString(40)", "UUID", "Enum8('new' = 3, 'paid' = 7)", "Int32"},
}

// pairs makes a table for each source type, with a column for each target type of its group.
func pairs(t *testing.T, engine schema.Engine) (source *schema.Catalog, target dbtest.ClickHouse) {
	target = dbtest.NewClickHouse(t)
	var ddl strings.Builder
	for i, from := range sourceTypes {
		if from.engine != engine {
			continue
		}
		var theirs, ours string
		for j, to := range targetTypes[from.group] {
			theirs, ours = theirs+fmt.Sprintf(", c%d %s NOT NULL", j, from.sql), ours+fmt.Sprintf(", c%d %s", j, to)
		}
		fmt.Fprintf(&ddl, "CREATE TABLE t%d (id numeric(4) PRIMARY KEY%s);\n", i, theirs)
		target.Exec(t, fmt.Sprintf("CREATE TABLE {db}.t%d (id Int32%s) ENGINE = ReplacingMergeTree ORDER BY id", i, ours))
	}
	return parse(t, engine, ddl.String()), target
}

var sourceEngines = []schema.Engine{schema.Oracle, schema.MySQL, schema.Postgres}

// arrive sends a value through the engine's JSONEachRow parser into a type, and prints it.
func arrive(db dbtest.ClickHouse, group, declared, text string) (string, error) {
	field, _ := json.Marshal(text) // a string always encodes
	if group == "number" && declared != "String" {
		field = []byte(text)
	}
	row, err := db.Run(fmt.Sprintf(`SELECT c FROM format(JSONEachRow, $$c %s$$, $${"c": %s}$$) FORMAT JSONCompactStringsEachRow`, declared, field))
	if err != nil {
		return "", err
	}
	var values [1]string
	err = json.Unmarshal([]byte(row), &values)
	return values[0], err
}

var zeros = regexp.MustCompile(`(:\d\d)\.0+$|(:\d\d\.\d*[1-9])0+$`)

// canonical removes the differences in how types print one value.
func canonical(group, printed string) string {
	if group != "number" {
		return strings.TrimSuffix(zeros.ReplaceAllString(printed, "$1$2"), " 00:00:00")
	}
	if n, ok := new(big.Rat).SetString(strings.NewReplacer("true", "1", "false", "0").Replace(printed)); ok {
		return n.String()
	}
	return printed
}

var (
	repetition = regexp.MustCompile(`^(.+) repeated (\d+) times$`)
	errorCode  = regexp.MustCompile(`with ClickHouse (\d+)`)
	limits     = regexp.MustCompile(`limited to (\S+) through (\S+)`)
)

// checkExample sends a finding's example, and says in what way the prediction is wrong.
func checkExample(db dbtest.ClickHouse, from sourceType, to string, f diff.Finding) (kind, wrong string) {
	example := f.Example
	if match := repetition.FindStringSubmatch(example); match != nil {
		n, _ := strconv.Atoi(match[2]) // the pattern allows only digits
		example = strings.Repeat(match[1], n)
	}
	got, err := arrive(db, from.group, to, example)
	holds := err == nil && canonical(from.group, got) != canonical(from.group, example)
	switch code := errorCode.FindStringSubmatch(f.Message); {
	case f.Effect == diff.Stops:
		kind, holds = "refused", err != nil && (code == nil || strings.Contains(err.Error(), "Code: "+code[1]+"."))
	case strings.Contains(f.Message, "wraps around"):
		sent, _ := new(big.Rat).SetString(example)
		stored, _ := new(big.Rat).SetString(got)
		kind, holds = "wrapped", holds && sent.Quo(sent.Sub(sent, stored), big.NewRat(256, 1)).IsInt()
	case strings.Contains(f.Message, "is clamped"):
		kind, holds = "clamped", holds && slices.Contains(limits.FindStringSubmatch(f.Message), got[:len("2026-03-01")])
	case strings.Contains(f.Message, "becomes infinite"):
		kind, holds = "infinite", holds && strings.HasSuffix(got, "inf")
	default:
		kind = "altered"
	}
	if !holds {
		wrong = fmt.Sprintf("%.50q arrives as %.50q (%.90v), but: %s", example, got, err, f.Message)
	}
	return kind, wrong
}

func TestVerdictsOnTypesMatchTheEngine(t *testing.T) {
	seen := map[string]int{}
	for _, engine := range sourceEngines {
		source, db := pairs(t, engine)
		found := harms(compare(t, source, db))
		for i, from := range sourceTypes {
			for j, to := range targetTypes[from.group] {
				if from.engine != engine {
					break
				}
				at := slices.IndexFunc(found, func(f diff.Finding) bool { return strings.EqualFold(f.Table+f.Column, fmt.Sprintf("t%dc%d", i, j)) })
				kind, wrong := "fitting", ""
				if at >= 0 {
					kind, wrong = checkExample(db, from, to, found[at])
				}
				for _, v := range from.values {
					if at >= 0 {
						break
					}
					if got, err := arrive(db, from.group, to, v); err != nil || canonical(from.group, got) != canonical(from.group, v) {
						wrong = fmt.Sprintf("called fitting, but %.50q arrives as %.50q (%.90v)", v, got, err)
					}
				}
				if seen[kind]++; wrong != "" {
					t.Errorf("%s %s to %s: %s", engine, from.sql, to, wrong)
				}
			}
		}
	}
	if t.Log(seen); len(seen) != 6 {
		t.Error("some kind of outcome was never predicted")
	}
}

func TestEveryWideningRuns(t *testing.T) {
	for _, engine := range sourceEngines {
		source, db := pairs(t, engine)
		automatic, manual := repair(t, compare(t, source, db), db)
		t.Logf("%s: %d statements, and %d of rebuilds", engine, automatic, manual)
		for _, f := range harms(compare(t, source, db)) {
			// Where no type holds both sides' values, the fix is advice.
			if !slices.ContainsFunc(f.Fix, func(s diff.Step) bool { return strings.HasPrefix(s.Run, "no type of the target holds both") }) {
				t.Errorf("%s: left: %s to %s: %s %+v", engine, f.Source, f.Target, f.Message, f.Fix)
			}
		}
	}
}
