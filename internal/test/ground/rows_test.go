package ground

import (
	"cmp"
	"database/sql"
	"encoding/hex"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	_ "github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

// row has a table's values as text, by their columns in lower case. NULL is absent.
// Bytes are written as \x and hex digits, and bits as a number.
type row map[string]string

// comparison says how the text of a source's value is held against the target's.
type comparison uint8

const (
	byMeaning comparison = iota // as a number, a time, a truth value or JSON, if it is one
	asText
	asPaddedText
	asSingleFloat
)

// result is what a query gives.
type result struct {
	columns map[string]comparison
	rows    []row
}

// database is a connection that reads values as text.
type database struct {
	dbtest.Database
	pool *sql.DB
}

func open(t testing.TB, db dbtest.Database) database {
	t.Helper()
	driver := "mysql"
	address := fmt.Sprintf("root@tcp(127.0.0.1:%d)/%s?multiStatements=true", db.Port, db.Name)
	if db.Engine == schema.Postgres {
		driver = "pgx"
		address = db.URL() + "?default_query_exec_mode=simple_protocol"
	}
	pool, err := sql.Open(driver, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { pool.Close() })
	return database{Database: db, pool: pool}
}

func (db database) run(statements string) error {
	_, err := db.pool.Exec(statements)
	return err
}

func (db database) must(t testing.TB, statements string) {
	t.Helper()
	if err := db.run(statements); err != nil {
		t.Fatalf("%v\nin: %s", err, statements)
	}
}

var comparisons = map[string]comparison{
	"TEXT": asText, "VARCHAR": asText, "ENUM": asText, "SET": asText,
	"CHAR": asPaddedText, "BPCHAR": asPaddedText,
	"FLOAT": asSingleFloat, "FLOAT4": asSingleFloat,
}

func (db database) query(query string) (result, error) {
	rows, err := db.pool.Query(query)
	if err != nil {
		return result{}, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return result{}, err
	}
	got := result{columns: map[string]comparison{}}
	var cells []any
	for _, column := range columns {
		got.columns[strings.ToLower(column.Name())] = comparisons[column.DatabaseTypeName()]
		cells = append(cells, new(sql.NullString))
	}
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return result{}, err
		}
		values := row{}
		for i, column := range columns {
			if cell := cells[i].(*sql.NullString); cell.Valid {
				values[strings.ToLower(column.Name())] = db.print(cell.String, column.DatabaseTypeName())
			}
		}
		got.rows = append(got.rows, values)
	}
	return got, rows.Err()
}

func (db database) print(value, typeName string) string {
	switch typeName {
	case "BYTEA", "BLOB", "BINARY", "VARBINARY", "GEOMETRY":
		return `\x` + hex.EncodeToString([]byte(value))
	case "BIT", "VARBIT":
		bits := new(big.Int).SetBytes([]byte(value))
		if db.Engine == schema.Postgres {
			bits.SetString(value, 2)
		}
		return bits.String()
	}
	return value
}

// rows returns nothing for a table that is not there.
func (db database) rows(_ testing.TB, table string) []row {
	got, _ := db.query("SELECT * FROM " + table)
	return got.rows
}

// difference describes the first row that only one side has, or returns "". Only the result's columns count.
func (r result) difference(target []row) string {
	unmatched := slices.Clone(target)
	for _, wanted := range r.rows {
		at := slices.IndexFunc(unmatched, func(got row) bool { return r.sameRow(wanted, got) })
		if at < 0 {
			return fmt.Sprintf("the target lacks %.60q; it has %.60q", wanted, unmatched)
		}
		unmatched = slices.Delete(unmatched, at, at+1)
	}
	if len(unmatched) > 0 {
		return fmt.Sprintf("only the target has %.60q", unmatched)
	}
	return ""
}

func (r result) sameRow(source, target row) bool {
	for name, how := range r.columns {
		before, hadValue := source[name]
		after, hasValue := target[name]
		if hadValue != hasValue || !how.same(before, after) {
			return false
		}
	}
	return true
}

func (how comparison) same(before, after string) bool {
	switch how {
	case asText:
		return before == after
	case asPaddedText:
		return strings.TrimRight(before, " ") == strings.TrimRight(after, " ")
	case asSingleFloat:
		narrow, narrowErr := strconv.ParseFloat(before, 32)
		wide, wideErr := strconv.ParseFloat(after, 64)
		printsAlike := meaning(strconv.FormatFloat(narrow, 'g', -1, 32)) == meaning(after)
		if narrowErr == nil && wideErr == nil && (narrow == wide || printsAlike) {
			return true
		}
	}
	return meaning(before) == meaning(after)
}

var (
	truthValues = map[string]string{"true": "1", "false": "0"}
	moment      = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)?[ T]?(\d+:\d\d)(:\d\d)?(?:\.(\d*?)0*)?(?:Z|\+00(?::00)?)?$`)
)

// meaning removes the differences in how types print one value.
func meaning(printed string) string {
	if digit, isTruth := truthValues[printed]; isTruth {
		return digit
	}
	if number, isNumber := new(big.Rat).SetString(printed); isNumber {
		return number.RatString()
	}
	if parts := moment.FindStringSubmatch(printed); parts != nil {
		whole := parts[1] + " " + parts[2] + cmp.Or(parts[3], ":00") + "." + parts[4]
		return strings.TrimSuffix(whole, " 00:00:00.")
	}
	if document := jsontext.Value(printed); document.Canonicalize() == nil {
		return string(document)
	}
	return printed
}

// The recordings are only as strict as this comparison.
func TestAValueIsToldFromItsPrinting(t *testing.T) {
	pairs := []struct {
		how    comparison
		before string
		after  string
		same   bool
	}{
		{byMeaning, "3", "3.00", true},
		{byMeaning, "true", "1", true},
		{byMeaning, "9007199254740993", "9007199254740992", false},
		{byMeaning, "2026-03-01", "2026-03-01T00:00:00Z", true},
		{byMeaning, "2026-03-01 14:30:05.120", "2026-03-01T14:30:05.12Z", true},
		{byMeaning, "2026-03-01 14:30:05.12", "2026-03-01 14:30:05", false},
		{byMeaning, "14:30:00", "14:30", true},
		{byMeaning, `{"b": 1, "a": 2}`, `{"a":2,"b":1}`, true},
		{asSingleFloat, "0.1", "0.10000000149011612", true},
		{asSingleFloat, "0.1", "0.1000001", false},
		{asText, "3", "3.0", false},
		{asText, "x ", "x", false},
		{asPaddedText, "x ", "x", true},
	}
	for _, pair := range pairs {
		if got := pair.how.same(pair.before, pair.after); got != pair.same {
			t.Errorf("same(%q, %q) = %t", pair.before, pair.after, got)
		}
	}
}
