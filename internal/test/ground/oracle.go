package ground

import (
	"regexp"
	"testing"
)

// grammarGaps respell what Oracle's manual allows, and Debezium's grammar lacks.
var grammarGaps = []struct {
	written   *regexp.Regexp
	respelled string
}{
	// The grammar has no datetime literal, and no NULL, in a partition's bound.
	{regexp.MustCompile(`([(,] ?)(?:DATE|TIMESTAMP) ('[^']*')`), "${1}TO_DATE($2, 'YYYY-MM-DD')"},
	{regexp.MustCompile(`(VALUES \((?:[^()]*, )?)NULL\b`), "${1}0"},
	// It reserves this word.
	{regexp.MustCompile(`\bBIG\b`), `"BIG"`},
}

// endOfBlock finds the semicolon that is a part of PL/SQL code.
var endOfBlock = regexp.MustCompile(`(?i)\bEND( \w+)?;$`)

// ParseOracle returns the complaint of Debezium's grammar about a statement, or nil.
func ParseOracle(t testing.TB, statement string) error {
	t.Helper()
	for _, gap := range grammarGaps {
		statement = gap.written.ReplaceAllString(statement, gap.respelled)
	}
	if !endOfBlock.MatchString(statement) {
		statement += ";"
	}
	_, err := OracleGrammar.Start(t).Ask("parse", statement)
	return err
}
