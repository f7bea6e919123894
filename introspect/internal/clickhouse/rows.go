package clickhouse

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/driftcheck/driftcheck/internal/file/limited"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// rowMark starts each row. It tells one from the error that a server may send in the middle of its answer.
const rowMark = "row\t"

// longestRow is in bytes.
const longestRow = 1 << 30

// Stream implements live.Streamer. It changes no setting, which a login that may only read could not.
func (s *server) Stream(ctx context.Context, query string, visit func(rowcheck.Row)) error {
	marked := strings.Replace(query, "SELECT ", "SELECT 'row', ", 1) + "\nFORMAT TabSeparated"
	response, err := s.web.Open(ctx, http.MethodPost, s.url, marked)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		body, _ := limited.ReadAll(response.Body, limited.Reply) // as much as has come explains it
		return s.explainStatus(live.Reply{Status: response.StatusCode, Body: body})
	}

	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, longestRow)
	var row rowcheck.Row
	for lines.Scan() {
		values, isRow := bytes.CutPrefix(lines.Bytes(), []byte(rowMark))
		if !isRow {
			return s.failureFrom(lines)
		}
		row = row[:0]
		for field := range bytes.SplitSeq(values, []byte("\t")) {
			row = append(row, unescape(field))
		}
		visit(row)
	}
	return lines.Err()
}

// failureFrom looks for the server's error, from the line in hand on.
func (s *server) failureFrom(lines *bufio.Scanner) error {
	for more := true; more; more = lines.Scan() {
		if exception := s.findException(lines.Bytes()); exception != "" {
			return errors.New("the server failed in the middle of its answer: " + exception)
		}
	}
	return errGarbled
}

var escapedBytes = map[byte]byte{'b': '\b', 'f': '\f', 'r': '\r', 'n': '\n', 't': '\t', '0': 0}

// unescape decodes a field in place.
func unescape(field []byte) []byte {
	if bytes.IndexByte(field, '\\') < 0 {
		return field
	}
	if string(field) == `\N` {
		return nil
	}
	decoded := field[:0]
	for i := 0; i < len(field); i++ {
		next := field[i]
		if next == '\\' && i+1 < len(field) {
			i++
			next = field[i]
			if meant, isLetter := escapedBytes[next]; isLetter {
				next = meant
			}
		}
		decoded = append(decoded, next)
	}
	return decoded
}
