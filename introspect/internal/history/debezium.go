package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

// record is a line of Debezium's schema history.
type record struct {
	Position *logPosition
	// Millis is when the connector saw the DDL, which is later than when it ran.
	Millis       int64 `json:"ts_ms"`
	DatabaseName string
	SchemaName   string
	DDL          string

	line int
}

// logPosition has File and Pos on MySQL and MariaDB, and SCN on Oracle.
type logPosition struct {
	File     string
	Pos      scalar
	SCN      scalar
	Seconds  int64 `json:"ts_sec"`
	Snapshot scalar
}

// scalar is a value that one release writes as a string and another does not. Null and false are "".
type scalar string

// UnmarshalJSON implements json.Unmarshaler.
func (s *scalar) UnmarshalJSON(text []byte) error {
	value := strings.Trim(string(text), `"`)
	if value == "null" || value == "false" {
		value = ""
	}
	*s = scalar(value)
	return nil
}

func (r record) position() string {
	if r.Position.File != "" {
		return r.Position.File + ":" + string(r.Position.Pos)
	}
	return string(r.Position.SCN)
}

// engine tells from the kind of position. It is "" for a connector whose history cannot be read.
func (r record) engine() schema.Engine {
	switch {
	case r.Position.File != "":
		return schema.MySQL
	case r.Position.SCN != "":
		return schema.Oracle
	}
	return ""
}

const millisPerSecond = 1000

func (r record) time() time.Time {
	seconds := r.Position.Seconds
	if seconds == 0 {
		seconds = r.Millis / millisPerSecond
	}
	return time.Unix(seconds, 0).UTC()
}

// lastYear is the last that an entry's name can hold.
const lastYear = 9999

func (r record) hasTime() bool { return r.time().Unix() > 0 && r.time().Year() <= lastYear }

// inSnapshot reports whether the connector made the DDL up, to describe the schema that it found.
func (r record) inSnapshot() bool { return r.Position.Snapshot != "" }

// longestSnapshotPause is the time between two records of one snapshot, beyond which the second starts another.
const longestSnapshotPause = time.Minute

// sharesMoment reports whether the next record is part of the same change.
// A snapshot, which drops and creates every table, is one change.
func (r record) sharesMoment(next record) bool {
	samePosition := next.position() == r.position()
	if r.inSnapshot() && next.inSnapshot() {
		return samePosition || next.time().Sub(r.time()) < longestSnapshotPause
	}
	return samePosition && next.time().Equal(r.time())
}

// readRecords returns at least one record, or an error.
func readRecords(name string, text io.Reader) ([]record, error) {
	var records []record
	decoder := json.NewDecoder(text)
	for {
		next := record{line: len(records) + 1}
		err := decoder.Decode(&next)
		if errors.Is(err, io.EOF) && len(records) > 0 {
			return records, nil
		}

		if err != nil || next.Position == nil {
			return nil, fmt.Errorf("%s:%d: not a record of Debezium's schema history, or one that is cut off; "+
				"give the history's file or topic, one JSON object a line", name, next.line)
		}
		if !next.hasTime() {
			return nil, fmt.Errorf("%s:%d: the record has no time in ts_ms or position.ts_sec, "+
				"as before Debezium 2.0 on Oracle; use `history record` instead", name, next.line)
		}
		records = append(records, next)
	}
}

// groupByMoment splits records into the runs that each make one change.
func groupByMoment(records []record) [][]record {
	var moments [][]record
	start := 0
	for i, current := range records {
		isLast := i == len(records)-1
		if isLast || !current.sharesMoment(records[i+1]) {
			moments = append(moments, records[start:i+1])
			start = i + 1
		}
	}
	return moments
}
