package change

import (
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// IsEnum reports whether a column's type, if it needs no quotes, names an enum.
func (e *Editor) IsEnum(declared string) bool {
	name := schema.Name{Name: declared}
	if qualifier, rest, isQualified := strings.Cut(declared, "."); isQualified {
		name = schema.Name{Schema: qualifier, Name: rest}
	}
	at := e.typeAt(name)
	return at >= 0 && e.catalog.Types[at].Base == "" && e.catalog.Types[at].Kind == ""
}
