package history

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/schema"
)

// record is a line of Debezium's schema history.
type record struct {
	Position *struct {
		File     string
		Pos      scalar
		SCN      scalar
		Seconds  int64 `json:"ts_sec"`
		Snapshot scalar
	}
	// Millis is when the connector saw it, which is later than when it ran.
	Millis       int64 `json:"ts_ms"`
	DatabaseName string
	SchemaName   string
	DDL          string

	line int
}

// scalar is a value that one release writes as a string and another does not.
type scalar string

// UnmarshalJSON implements json.Unmarshaler.
func (s *scalar) UnmarshalJSON(text []byte) error {
	if *s = scalar(strings.Trim(string(text), `"`)); *s == "null" || *s == "false" {
		*s = ""
	}
	return nil
}

func (r record) position() string {
	if r.Position.File != "" {
		return r.Position.File + ":" + string(r.Position.Pos)
	}
	return string(r.Position.SCN)
}

func (r record) time() time.Time {
	return time.Unix(cmp.Or(r.Position.Seconds, r.Millis/1000), 0).UTC()
}

// sharesMoment reports whether the next record is part of the same change. A snapshot, which drops and creates every table, is one.
func (r record) sharesMoment(next record) bool {
	if r.Position.Snapshot != "" && next.Position.Snapshot != "" {
		return next.position() == r.position() || next.time().Sub(r.time()) < time.Minute
	}
	return next.position() == r.position() && next.time().Equal(r.time())
}

// readRecords reads the whole file first, so that a damaged one leaves no half history.
func readRecords(name string, text io.Reader) (records []record, err error) {
	for decoder := json.NewDecoder(text); ; {
		r := record{line: len(records) + 1}
		switch err := decoder.Decode(&r); {
		case errors.Is(err, io.EOF) && len(records) > 0:
			return records, nil
		case err != nil || r.Position == nil:
			return nil, fmt.Errorf("%s:%d: not a record of Debezium's schema history, or one that is cut off; give the history's file or topic, one JSON object a line", name, r.line)
		case r.time().Unix() <= 0 || r.time().Year() > 9999:
			return nil, fmt.Errorf("%s:%d: the record has no time in ts_ms or position.ts_sec, as before Debezium 2.0 on Oracle; use `history record` instead", name, r.line)
		}
		records = append(records, r)
	}
}

// Import replays the DDL in a schema history. It returns the number of new entries, and what was not understood.
func (s *Store) Import(ctx context.Context, name string, text io.Reader, engine schema.Engine) (added int, gaps []schema.Gap, err error) {
	records, err := readRecords(name, text)
	if err != nil {
		return 0, nil, err
	}
	if engine == "" && records[0].position() == "" {
		return 0, nil, fmt.Errorf("%s has neither binlog positions nor SCNs; only the histories of MySQL, MariaDB and Oracle can be read", name)
	}
	engine = cmp.Or(engine, map[bool]schema.Engine{true: schema.MySQL, false: schema.Oracle}[records[0].Position.File != ""])
	d, err := dialects.For(engine)
	if err != nil {
		return 0, nil, err
	}
	builder := ddl.NewBuilder(d.Syntax, nil, &schema.Catalog{Engine: engine})
	builder.KeepText = true
	var o Observation
	// The folder can hold tables that this connector never saw, and those are not dropped.
	known := map[schema.Name]bool{}
	for i, r := range records {
		if builder.Session.Schema = cmp.Or(r.SchemaName, r.DatabaseName); o.At.Before(r.time()) && len(o.Statements) == 0 {
			o.At = r.time()
		}
		builder.Each = func(statement change.Statement) error {
			statement.Location = schema.Location{File: name, Line: r.line}
			o.note(statement, r.Position.Snapshot != "")
			return builder.Apply(statement)
		}
		if err := cmp.Or(context.Cause(ctx), builder.Read(name, strings.NewReader(r.DDL))); err != nil {
			return added, nil, err
		}
		if i+1 < len(records) && r.sharesMoment(records[i+1]) {
			continue
		}
		// A second snapshot only shows that a table changed at some time before it.
		o.Catalog, o.Imported, o.Exact = builder.Catalog(), true, r.Position.Snapshot == ""
		for _, t := range o.Tables {
			known[t.ID()] = true
		}
		o.Covers = func(name schema.Name) bool { return known[name] }
		o.Position, o.Statements, gaps = r.position(), slices.DeleteFunc(o.Statements, func(text string) bool { return text == "" }), o.Gaps
		if len(o.Tables)+len(s.entries) > 0 {
			stored, err := s.Add(o)
			if err != nil {
				return added, nil, err
			} else if stored {
				added++
			}
		}
		o = Observation{At: o.At}
	}
	if len(s.entries) == 0 {
		return 0, nil, fmt.Errorf("%s defines no table", name)
	}
	return added, gaps, nil
}

// note keeps a statement that changes a table. Others can hold passwords, and a snapshot's were never run.
func (o *Observation) note(statement change.Statement, inSnapshot bool) {
	text := ""
	for _, c := range statement.Changes {
		if _, onlyDeclares := c.Op.(change.Declare); !onlyDeclares && !inSnapshot {
			text = secret.HideInURLs(statement.Text)
		}
		if _, truncates := c.Op.(change.Truncate); truncates {
			o.Truncated = append(o.Truncated, c.Table)
		}
	}
	o.Statements = append(o.Statements, text)
}
