package recording

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

// The scripts for SQL*Plus and psql print these lines. All text is in hex, of UTF-8, so no setting of the client alters it.
//
//	dc:begin ENGINE VERSION TIME;
//	dc:query KEY;
//	dc:names HEX,HEX;
//	dc:more HEX,HE;        the start of a row that is too long for a line
//	dc:row X,HEX;          an empty value is NULL
//	dc:done LINES CODE;    how many lines the rows took, and the error's code or 00000
//	dc:end QUERIES;
var beginLine = regexp.MustCompile(`(?m)^\s*dc:begin `)

const (
	linePrefix = "dc:"
	noFailure  = "00000"
)

// lineReader is the state between two lines.
type lineReader struct {
	*Recording
	key    string
	answer *Answer
	// start holds the lines of a row that has not ended.
	start    []byte
	rowLines int
	queries  int
	hasEnded bool
}

func (r *Recording) readLines(text []byte) error {
	reader := &lineReader{Recording: r}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		// The client's own messages and prompts stand between the script's lines.
		own, isOwn := bytes.CutPrefix(bytes.TrimSpace(line), []byte(linePrefix))
		if !isOwn {
			continue
		}
		own, isWhole := bytes.CutSuffix(own, []byte(";"))
		if !isWhole {
			return fmt.Errorf("line %d was wrapped or cut; have the client write to a file, and copy that file as it is", number)
		}
		verb, rest, _ := bytes.Cut(own, []byte(" "))
		if err := reader.read(string(verb), rest); err != nil {
			return fmt.Errorf("line %d: %w; run the script again, and copy its output as it is", number, err)
		}
	}
	if !reader.hasEnded {
		return errCut
	}
	return nil
}

func (r *lineReader) read(verb string, rest []byte) error {
	isInQuery := r.answer != nil
	switch {
	case r.hasEnded:
		return errors.New("the output of a second run follows")
	case verb == "begin" && r.Family == "":
		return r.begin(strings.Fields(string(rest)))
	case verb == "query" && !isInQuery:
		r.key = string(rest)
		r.answer = &Answer{}
		r.rowLines = 0
		r.queries++
	case verb == "end" && !isInQuery:
		r.hasEnded = true
		return checkCount(string(rest), r.queries)
	case isInQuery:
		return r.readInQuery(verb, rest)
	default:
		return errLinesMissing
	}
	return nil
}

var errLinesMissing = errors.New("lines before it are missing, or were changed")

func checkCount(stated string, found int) error {
	if stated != strconv.Itoa(found) {
		return errLinesMissing
	}
	return nil
}

func (r *Recording) begin(words []string) error {
	const engineVersionAndTime = 3
	if len(words) != engineVersionAndTime || words[1] != Version {
		return errors.New("it is from the script of another release of driftcheck")
	}
	r.Family = schema.Engine(words[0])
	var err error
	r.At, err = time.Parse(time.RFC3339, words[2])
	return err
}

func (r *lineReader) readInQuery(verb string, rest []byte) error {
	switch verb {
	case "names":
		names, err := decodeValues(rest)
		for _, name := range names {
			r.answer.Names = append(r.answer.Names, string(name))
		}
		return err
	case "more":
		r.rowLines++
		r.start = append(r.start, rest...)
		return nil
	case "row":
		r.rowLines++
		row, err := decodeValues(append(r.start, rest...))
		r.start = nil
		r.answer.Rows = append(r.answer.Rows, row)
		if err == nil && r.answer.Names != nil && len(row) != len(r.answer.Names) {
			return errLinesMissing
		}
		return err
	case "done":
		count, code, _ := strings.Cut(string(rest), " ")
		if code != noFailure {
			r.answer = &Answer{Failure: code}
			count = strconv.Itoa(r.rowLines)
		}
		r.answers[r.key] = append(r.answers[r.key], r.answer)
		r.answer = nil
		return checkCount(count, r.rowLines)
	}
	return errLinesMissing
}

func decodeValues(line []byte) ([][]byte, error) {
	var values [][]byte
	for digits := range bytes.SplitSeq(line, []byte(",")) {
		value, err := hex.AppendDecode(nil, digits)
		if err != nil {
			return nil, errLinesMissing
		}
		values = append(values, value)
	}
	return values, nil
}
