package goldengate

import (
	"strings"
	"testing"
)

func TestOnlyAnOpeningWithoutParametersIsPassedOver(t *testing.T) {
	const paste = "$ ./ggsci\nOracle GoldenGate Command Interpreter for Oracle\nGGSCI (db) 1> view params r\nREPLICAT r\n"
	for above, isKept := range map[string]bool{
		"Output for ticket 1207": false,
		"EXTRACT e":              true,
		"handlecollisions":       true,
		"TABLEEXCLUDE shop.t":    true,
	} {
		got := withoutOpening(above + "\n" + paste)
		if strings.Contains(got, above) != isKept || strings.Count(got, "\n") != 5 {
			t.Errorf("under %q it gives %q", above, got)
		}
	}
}
