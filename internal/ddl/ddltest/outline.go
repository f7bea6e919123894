package ddltest

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// ExpectOutline holds the catalog of a script to a pattern for all of its outline, which
// gives the tables and then the gaps: "t: id n; u: id; line 3: the table has no columns".
func ExpectOutline(t *testing.T, syntax *ddl.Syntax, text, pattern string) {
	t.Helper()
	builder := ddl.NewBuilder(syntax, nil, &schema.Catalog{})
	if err := builder.Read("test.sql", strings.NewReader(text)); err != nil {
		t.Fatal(err)
	}

	var parts []string
	built := builder.Catalog()
	for _, table := range built.Tables {
		part := table.Name + ":"
		for _, column := range table.Columns {
			part += " " + column.Name
		}
		parts = append(parts, part)
	}
	for _, gap := range built.Gaps {
		parts = append(parts, fmt.Sprintf("line %d: %s", gap.Location.Line, gap.Reason))
	}

	if outline := strings.Join(parts, "; "); !regexp.MustCompile("^" + pattern + "$").MatchString(outline) {
		t.Errorf("%s\n got: %s\nwant: %s", text, outline, pattern)
	}
}
