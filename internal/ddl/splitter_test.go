package ddl

import (
	"strings"
	"testing"
)

func split(text string, keepData bool) string {
	var statements []string
	s := newSplitter(&Syntax{}, &Client{}, strings.NewReader(text), keepData)
	for c, more := s.nextChunk(); more; c, more = s.nextChunk() {
		switch {
		case c.err != nil:
			statements = append(statements, c.err.Error())
		case c.command != nil:
			statements = append(statements, "include "+c.command.Name)
		default:
			statements = append(statements, Join(c.tokens))
		}
	}
	return strings.Join(statements, " | ")
}

func TestSplit(t *testing.T) {
	const routine = "CREATE PROCEDURE p() BEGIN IF a THEN b; END IF; CASE c; END CASE; END"
	for _, c := range []struct{ name, text, want string }{
		{"semicolons", "a;; b ';' ;c", "a | b ';' | c"},
		{"backslashes", "a \\G\n\\l\n\\i 'x y.sql'\nb", "a | include x y.sql | b"},
		{"no terminator", "CREATE TABLE a (x)\nALTER TABLE b\nCOMMENT ON TABLE c", "CREATE TABLE a (x) | ALTER TABLE b | COMMENT ON TABLE c"},
		{"no terminator after USE", "USE a\nb", "USE a | b"},
		{"an action starts no statement", "ALTER TABLE a\nDROP b", "ALTER TABLE a DROP b"},
		{"a privilege starts no statement", "GRANT\nCREATE TABLE TO a\nCREATE TABLE b", "GRANT CREATE TABLE TO a | CREATE TABLE b"},
		{"procedural code", routine + "; x", routine + " | x"},
		{"a column called trigger", "CREATE TABLE t (trigger, begin); x", "CREATE TABLE t (trigger, begin) | x"},
		{"rows", "INSERT INTO t VALUES (';\nCREATE TABLE a'); REPLACE t\nDROP TABLE b", "DROP TABLE b"},
		{"REPLACE TABLE holds no rows", "REPLACE TABLE t", "REPLACE TABLE t"},
		{"the way back", "a;\n-- +goose Down\nb;\n-- +goose Up\nc", "a | c"},
		{"too many brackets", strings.Repeat("(", maxBrackets+1) + "; a", "its brackets are nested deeper than the limit of 10000 | a"},
	} {
		if got := split(c.text, false); got != c.want {
			t.Errorf("%s:\n got: %s\nwant: %s", c.name, got, c.want)
		}
	}
}

func TestSplitKeepsDataOnRequest(t *testing.T) {
	if got := split("DELETE FROM t; a", true); got != "DELETE FROM t | a" {
		t.Error(got)
	}
}
