package rule

import (
	"fmt"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/match"
)

var charsetExpansion = &Rule{
	ID:           "charset-expansion",
	Summary:      "ASCII text fits but multi-byte text overflows",
	Severity:     finding.Error,
	SeverityText: "error; warning if only 4-byte characters overflow",
	Problem: "The target's length counts bytes. " +
		"A Chinese character takes 2 bytes in GBK and 3 in UTF-8, and an emoji 4, so a column that passes every ASCII" +
		" test overflows later.",
	Cure:        "Make the length count characters, or multiply it by the bytes that a character can take.",
	Errors:      []string{"OGG-01163", "ORA-12899", "MySQL 1406"},
	NeedsTarget: true,

	column: checkExpansion,
}

func checkExpansion(pass *Pass, column *match.ColumnPair) {
	types := column.Types
	// A target that cannot encode the characters has to change its character set first.
	if len(types.ExpansionLosses) == 0 || len(types.CharsetLosses) > 0 {
		return
	}
	facts := finding.Finding{
		Source: column.Source.Type,
		Target: column.Target.Type,
		Basis:  fmt.Sprintf(finding.FormatConversion, pass.Source.CharsetName(types.Source), pass.Target.CharsetName(types.Target)),
	}
	reportLosses(pass, column, facts, types.ExpansionLosses)
}
