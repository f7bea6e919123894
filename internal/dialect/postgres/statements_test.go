package postgres_test

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/catalog"
)

// The file has each SQL command of PostgreSQL's reference. Those that are applied or unreadable take a line each.
const statementsFile = "testdata/statements.txt"

func TestEachStatementOfTheReferenceIsAppliedOrUnreadableOrOfNoBearing(t *testing.T) {
	sections := readSections(t, statementsFile)
	unchanged := catalog.Hash(readScript(t, sections["start"]))
	outcomeOf := func(statements string) string {
		read := readScript(t, sections["start"]+statements)
		switch {
		case len(read.Gaps) > 0:
			return "unreadable: " + read.Gaps[0].Location.String() + ": " + read.Gaps[0].Reason
		case catalog.Hash(read) != unchanged:
			return "applied"
		}
		return "no-bearing"
	}

	for _, want := range []string{"applied", "unreadable"} {
		for statement := range strings.Lines(strings.TrimSpace(sections[want])) {
			if got := outcomeOf(statement); !strings.HasPrefix(got, want) {
				t.Errorf("%s got %s, want %s", statement, got, want)
			}
		}
	}
	if got := outcomeOf(sections["no-bearing"] + sections["no-bearing-and-not-run"]); got != "no-bearing" {
		t.Errorf("the statements of no bearing: got %s", got)
	}
}

func TestStatementsOfNoBearingChangeNothingOnTheServer(t *testing.T) {
	sections := readSections(t, statementsFile)
	agreeWithServer(t, sections["start"]+sections["no-bearing"])
}
