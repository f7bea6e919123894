package mysql

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// record is a row of a SHOW statement, or the server's variables, by their present names in lower case.
// Which of them there are depends on the release.
type record map[string]live.Value

var presentWords = strings.NewReplacer("master", "source", "slave", "replica")

func (r record) set(name, value string) {
	r[presentWords.Replace(strings.ToLower(name))] = live.Value(value)
}

func (r record) text(name string) string { return string(r[name]) }

func (r record) number(name string) int64 { return int64(r[name].Int()) }

// isOn also takes the values that MariaDB 12 has added to read_only.
func (r record) isOn(name string) bool { return r[name] != "" && r[name] != "OFF" }

// scaled returns a value that may have decimals in a smaller unit.
func (r record) scaled(name string, factor float64) int64 {
	value, _ := strconv.ParseFloat(r.text(name), 64) // one that the release lacks is 0
	return int64(math.Round(value * factor))
}

// list cuts a value at its commas.
func (r record) list(name string) []string {
	if r[name] == "" {
		return nil
	}
	return strings.Split(r.text(name), ",")
}

func (s *server) records(ctx context.Context, statement string) ([]record, error) {
	rows, err := s.db.QueryContext(ctx, statement)
	if err != nil {
		return nil, err
	}
	names, _ := rows.Columns() // Strings asks again, and reports the error
	values, err := live.Strings(rows, nil)

	var records []record
	for _, row := range values {
		next := record{}
		for i, name := range names {
			next.set(name, row[i])
		}
		records = append(records, next)
	}
	return records, err
}
