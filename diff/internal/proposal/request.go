package proposal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// request asks for a new table.
type request struct {
	Schema       string             `json:"schema"`
	TableName    string             `json:"table_name"`
	Columns      []requestColumn    `json:"columns"`
	PrimaryKey   nameList           `json:"primary_key"`
	PartitionKey nameList           `json:"partition_key"`
	Partitions   []requestPartition `json:"partitions"`
}

type requestColumn struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Nullable *bool  `json:"nullable"`
}

// The keys of a request, and of one of its columns.
var (
	requestKeys = []string{"schema", "table_name", "columns", "primary_key", "partition_key", "partitions"}
	columnKeys  = []string{"name", "type", "nullable"}
)

// nameList is a list of names, or one string that has them between commas.
type nameList []string

// UnmarshalJSON implements json.Unmarshaler.
func (n *nameList) UnmarshalJSON(text []byte) error {
	var joined string
	if json.Unmarshal(text, &joined) != nil {
		return json.Unmarshal(text, (*[]string)(n))
	}
	*n = strings.FieldsFunc(joined, func(r rune) bool { return r == ',' || r == ' ' })
	return nil
}

// requestPartition is a bare name, or a name with the end of its range.
type requestPartition struct {
	Name     string          `json:"name"`
	LessThan json.RawMessage `json:"less_than"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (p *requestPartition) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, &p.Name) == nil {
		return nil
	}
	type withoutMethods requestPartition
	return json.Unmarshal(text, (*withoutMethods)(p))
}

// readRequests reads one request or a list of them.
func (r *Reader) readRequests(file, text string) error {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		text = "[" + strings.TrimRight(text, " \r\n") + "]"
	}
	var requests []request
	if err := json.Unmarshal([]byte(text), &requests); err != nil {
		return decodingError(file, text, err)
	}
	if err := r.checkKeys(file, text); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}

	for _, asked := range requests {
		if err := r.addRequest(file, asked); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	return nil
}

// decodingError words an error in terms of the file, and not of Go's types.
func decodingError(file, text string, err error) error {
	if failure, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(strings.TrimSpace(text[:failure.Offset]), "\n")
		return fmt.Errorf("%s:%d: not valid JSON", file, line)
	}
	if failure, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: %s cannot be a JSON %s", file, cmp.Or(failure.Field, "a request"), failure.Value)
	}
	return fmt.Errorf("%s: %w", file, err)
}

// addRequest goes through the table's DDL, which gives the request the checks that a script gets.
func (r *Reader) addRequest(file string, asked request) error {
	table, unbounded, err := asked.table(r.Dialect)
	if err != nil {
		return err
	}

	first := len(r.Statements)
	for _, statement := range r.Dialect.On(r.Catalog, nil).Render(change.CreateTable{Table: table}) {
		if err := r.script.Read(file, strings.NewReader(statement.SQL)); err != nil {
			return fmt.Errorf("its DDL is not valid: %w", err)
		}
	}

	create := r.Statements[first]
	create.Unbounded = unbounded
	create.Manual = len(unbounded) > 0
	return nil
}

// jsonObject shows which keys an object has, whatever their values.
type jsonObject map[string]json.RawMessage

func (r *Reader) checkKeys(file, text string) error {
	var requests []jsonObject
	if err := json.Unmarshal([]byte(text), &requests); err != nil {
		return err
	}
	for _, asked := range requests {
		if err := r.checkObject(file, asked, requestKeys); err != nil {
			return err
		}

		var columns []jsonObject
		_ = json.Unmarshal(asked["columns"], &columns) // a request without them is refused later
		for _, column := range columns {
			if err := r.checkObject(file, column, columnKeys); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkObject refuses a misspelt key. Others, such as a ticket's number, are only noted.
func (r *Reader) checkObject(file string, object jsonObject, known []string) error {
	// A key as short as "note" or "time" is near to a known one by chance.
	const shortKey = 4

	for _, key := range slices.Sorted(maps.Keys(object)) {
		if slices.Contains(known, strings.ToLower(key)) {
			continue
		}
		if hint := suggest.Hint(key, known); hint != "" && len(key) > shortKey {
			return fmt.Errorf("unknown key %s%s", key, hint)
		}
		r.Caveats = append(r.Caveats, schema.Caveat{
			What: key + " in " + file,
			Why:  "a change request has no such key, so it was left out",
		})
	}
	return nil
}
