package mysql

import "testing"

func TestErrorsLoseTheirData(t *testing.T) {
	tests := map[string]string{
		"Duplicate entry 'one' for all; 'x' for key 'PRIMARY', Error_code: 1062; the event's log": "Duplicate entry ... for key 'PRIMARY', Error_code: 1062; the event's log",
		"Incorrect string value: '\\xF0\n' for column 'v' at row 1":                               "Incorrect string value: ... for column 'v' at row 1",
		"Error 'failed' on query. Query: 'CREATE USER u\nIDENTIFIED BY 'secret''":                 "Error 'failed' on query. Query: ...",
		"Worker 1 failed executing transaction 'ANONYMOUS' at source log b.1; Unknown table 't'":  "Unknown table 't'",
	}
	for message, want := range tests {
		if got := withoutQuotedData(message); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
