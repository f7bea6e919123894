package clickhouse

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// row has the columns of all the queries. Each selects a name or a total.
type row struct {
	Database  string
	Name      string
	Statement string `json:"create_table_query"`
	// Total is a number or, in older releases, a string.
	Total json.Number
	// Exception is how some releases report a failure in the middle of a result.
	Exception string
}

var errGarbled = errors.New("the server's answer is garbled")

var (
	exceptionText = regexp.MustCompile(`Code: \d+[^\pC]{0,300}`)
	// loginCode matches UNKNOWN_USER, WRONG_PASSWORD, REQUIRED_PASSWORD and AUTHENTICATION_FAILED.
	loginCode = regexp.MustCompile(`Code: (19[2-4]|516)\b`)
)

func (s *server) query(ctx context.Context, text string) ([]row, error) {
	reply, transportErr := s.web.Post(ctx, s.url, text+" FORMAT JSONEachRow")
	if reply.Status == 0 {
		return nil, transportErr
	}
	if reply.Status != http.StatusOK {
		return nil, s.explainStatus(reply)
	}

	// A server that fails after its 200 sends the reason, and may then hang up. The reason is of more use.
	rows, rest := parseRows(reply.Body)
	if exception := s.findException(rest); exception != "" {
		return nil, errors.New("the server failed in the middle of its answer: " + exception)
	}
	if transportErr != nil {
		return nil, transportErr
	}
	if len(rest) > 0 {
		return nil, errGarbled
	}
	return rows, nil
}

func (s *server) explainStatus(reply live.Reply) error {
	if reply.Status == http.StatusUnauthorized || loginCode.Match(reply.Body) {
		return live.ErrLoginRefused
	}
	if reply.Status == http.StatusBadRequest && bytes.Contains(reply.Body, []byte("HTTPS")) {
		return errors.New("this port wants HTTPS; add ?secure=true to the URL")
	}

	message := fmt.Sprintf("the server answered with HTTP %d %s", reply.Status, s.findException(reply.Body))
	return errors.New(strings.TrimSpace(message))
}

// parseRows stops at the first line that is not a row, and returns the rest from there on.
func parseRows(body []byte) (rows []row, rest []byte) {
	rest = body
	for line := range bytes.Lines(body) {
		if len(bytes.TrimSpace(line)) > 0 {
			var parsed row
			err := json.Unmarshal(line, &parsed)
			isEmpty := parsed.Name == "" && parsed.Total == ""
			if err != nil || isEmpty || parsed.Exception != "" {
				break
			}
			rows = append(rows, parsed)
		}
		rest = rest[len(line):]
	}
	return rows, rest
}

// secretSearchSize is how much of an exception is searched for secrets, which is far more than is shown.
const secretSearchSize = 64 << 10

// findException returns the server's own error, or "". The rest of a reply
// is never shown, as a table's definition can hold credentials.
func (s *server) findException(body []byte) string {
	found := exceptionText.FindIndex(body)
	if found == nil {
		return ""
	}

	// Secrets are hidden before the text is cut, or half of one could be left.
	start := found[0]
	end := min(start+secretSearchSize, len(body))
	return exceptionText.FindString(secret.Hide(string(body[start:end]), s.secrets...))
}
