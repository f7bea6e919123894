package report

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestTableChangesInWords(t *testing.T) {
	table := func(body string) *schema.Table {
		return loadCatalog(t, "postgres", "CREATE TABLE t ("+body+")").Tables[0]
	}
	plain := table("a text, b text")

	for want, change := range map[string]schema.TableChange{
		"created, with 2 columns": {After: plain},
		"dropped":                 {Before: plain},
		"truncated":               {Before: plain, After: plain, Truncated: true},
		"changed in a comment, a name or its storage": {Before: plain, After: plain},
		"reordered its columns: b, a":                 {Before: plain, After: table("b text, a text")},
		"dropped column a; added column c date first": {Before: plain, After: table("c date, b text")},
		"changed column b from text to text NOT NULL": {Before: plain, After: table("a text, b text NOT NULL")},
		"removed UNIQUE (a); added UNIQUE (b)":        {Before: table("a text UNIQUE, b text"), After: table("a text, b text UNIQUE")},
	} {
		expectText(t, strings.Join(describeTableChange(change, false), "; "), want)
	}
}
