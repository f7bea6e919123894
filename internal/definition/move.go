package definition

import (
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
)

// qualifier matches a name before a dot, and a string whole unless it is the name of a sequence.
var qualifier = regexp.MustCompile("(?i)nextval\\('|'(?:[^']|'')*'|(\"[^\"]+\"|`[^`]+`|[\\pL_][\\pL\\pN_$#]*)\\.?")

// MoveSchemas gives the schemas in a piece of SQL their new names. An empty one takes the qualifier away.
func MoveSchemas(syntax *ddl.Syntax, sql string, renames map[string]string, quote func(string) string) string {
	if len(renames) == 0 || !strings.Contains(sql, ".") {
		return sql
	}
	return qualifier.ReplaceAllStringFunc(sql, func(found string) string {
		written, isQualifier := strings.CutSuffix(found, ".")
		for from, to := range renames {
			isIt := strings.Trim(written, "\"`") == from || syntax.Fold != ddl.KeepCase && strings.EqualFold(written, from)
			switch {
			case !isQualifier || !isIt:
			case to == "":
				return ""
			default:
				return quote(to) + "."
			}
		}
		return found
	})
}
