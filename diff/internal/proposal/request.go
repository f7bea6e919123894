package proposal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// request asks for a new table.
type request struct {
	Schema       string          `json:"schema"`
	TableName    string          `json:"table_name"`
	Columns      []requestColumn `json:"columns"`
	PrimaryKey   names           `json:"primary_key"`
	PartitionKey names           `json:"partition_key"`
	Partitions   []partition     `json:"partitions"`
}

type requestColumn struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Nullable *bool  `json:"nullable"`
}

// names is a list, or one name by itself.
type names []string

// UnmarshalJSON implements json.Unmarshaler.
func (n *names) UnmarshalJSON(text []byte) error {
	var one string
	if json.Unmarshal(text, &one) != nil {
		return json.Unmarshal(text, (*[]string)(n))
	}
	*n = strings.FieldsFunc(one, func(r rune) bool { return r == ',' || r == ' ' })
	return nil
}

// partition is a bare name, or a name with the end of its range.
type partition struct {
	Name     string          `json:"name"`
	LessThan json.RawMessage `json:"less_than"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (p *partition) UnmarshalJSON(text []byte) error {
	type plain partition
	if json.Unmarshal(text, &p.Name) == nil {
		return nil
	}
	return json.Unmarshal(text, (*plain)(p))
}

// readRequests reads one request or a list of them. Its errors continue the file's name.
func (r *Reader) readRequests(file, text string) error {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		text = "[" + strings.TrimRight(text, " \r\n") + "]"
	}
	var requests []request
	err := json.Unmarshal([]byte(text), &requests)
	if failure, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf(":%d: not valid JSON", 1+strings.Count(strings.TrimSpace(text[:failure.Offset]), "\n"))
	} else if failure, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf(": %s cannot be a JSON %s", cmp.Or(failure.Field, "a request"), failure.Value)
	}
	if err = cmp.Or(err, r.checkKeys(file, text)); err != nil {
		return fmt.Errorf(": %w", err)
	}
	for _, q := range requests {
		t, unbounded, err := r.tableFor(q)
		if err != nil {
			return fmt.Errorf(": %w", err)
		}
		// Going through its DDL gives the request the checks that a script gets.
		first := len(r.Statements)
		for _, statement := range r.On(r.Catalog, nil).Render(change.CreateTable{Table: t}) {
			if err := r.script.Read(file, strings.NewReader(statement.SQL)); err != nil {
				return fmt.Errorf(": its DDL is not valid: %w", err)
			}
		}
		r.Statements[first].Unbounded, r.Statements[first].Manual = unbounded, len(unbounded) > 0
	}
	return nil
}

// checkKeys refuses a misspelt key. Others, such as a ticket's number, are only noted.
func (r *Reader) checkKeys(file, text string) error {
	var requests []map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &requests); err != nil {
		return err
	}
	check := func(object map[string]json.RawMessage, known ...string) error {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			if slices.Contains(known, strings.ToLower(key)) {
				continue
			}
			if hint := suggest.Hint(key, known); hint != "" && len(key) > 4 {
				return fmt.Errorf("unknown key %s%s", key, hint)
			}
			r.Caveats = append(r.Caveats, schema.Caveat{What: key + " in " + file, Why: "a change request has no such key, so it was left out"})
		}
		return nil
	}
	for _, q := range requests {
		var columns []map[string]json.RawMessage
		_ = json.Unmarshal(q["columns"], &columns) // a request without them is refused later
		err := check(q, "schema", "table_name", "columns", "primary_key", "partition_key", "partitions")
		for _, column := range columns {
			err = cmp.Or(err, check(column, "name", "type", "nullable"))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var plainName = regexp.MustCompile(`^[\pL_][\pL\pN_$#]*$`)

// stored folds a name as the engine does when it is not quoted.
func (r *Reader) stored(name string) string {
	switch {
	case !plainName.MatchString(name):
		return strings.Trim(name, `"`)
	case r.Syntax.Fold == ddl.UpperCase:
		return strings.ToUpper(name)
	case r.Syntax.Fold == ddl.LowerCase:
		return strings.ToLower(name)
	}
	return name
}

func (r *Reader) tableFor(q request) (t *schema.Table, unbounded []string, err error) {
	if q.TableName == "" || len(q.Columns) == 0 {
		return nil, nil, errors.New("a change request needs table_name, and columns with a name and a type")
	}
	t = &schema.Table{Schema: r.stored(q.Schema), Name: r.stored(q.TableName)}
	for i, asked := range q.Columns {
		if asked.Name == "" || asked.Type == "" {
			return nil, nil, fmt.Errorf("column %d needs a name and a type", i+1)
		}
		c := schema.Column{Name: r.stored(asked.Name), NotNull: asked.Nullable != nil && !*asked.Nullable}
		if err := ddl.ParseType(r.Syntax, asked.Type, &c); err != nil {
			return nil, nil, fmt.Errorf("the type of %s: %w", asked.Name, err)
		}
		t.Columns = append(t.Columns, c)
	}
	key, keyErr := r.columnsOf(t, "primary_key", q.PrimaryKey)
	if len(key) > 0 {
		t.Constraints = []schema.Constraint{{Kind: schema.PrimaryKey, Columns: key}}
	}
	by, err := r.columnsOf(t, "partition_key", q.PartitionKey)
	level := &schema.Partitioning{Method: schema.ByRange, Key: catalog.Parts(by, nil)}
	start := []string{"MINVALUE"}
	for _, p := range q.Partitions {
		if p.LessThan == nil || len(by) != 1 {
			unbounded = append(unbounded, p.Name)
			continue
		}
		part := schema.Partition{Name: r.stored(p.Name), To: []string{boundOf(p.LessThan)}}
		if r.RangesHaveStart {
			part.From, start = start, part.To
		}
		level.Partitions = append(level.Partitions, part)
	}
	if len(unbounded) == 0 && len(level.Partitions) > 0 {
		t.Partitioning = level
	}
	return t, unbounded, cmp.Or(keyErr, err)
}

func (r *Reader) columnsOf(t *schema.Table, key string, asked []string) (columns []string, err error) {
	for _, name := range asked {
		at := slices.IndexFunc(t.Columns, func(c schema.Column) bool { return strings.EqualFold(c.Name, r.stored(name)) })
		if at < 0 {
			return nil, fmt.Errorf("%s names %s, which is not among the columns%s", key, name, suggest.Hint(name, catalog.ColumnNames(t)))
		}
		columns = append(columns, cmp.Or(t.Column(r.stored(name)), &t.Columns[at]).Name)
	}
	return columns, nil
}

func boundOf(raw json.RawMessage) string {
	var text string
	switch {
	case json.Unmarshal(raw, &text) != nil:
		return string(raw)
	case strings.EqualFold(text, "MAXVALUE"):
		return "MAXVALUE"
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
