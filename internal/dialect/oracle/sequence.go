package oracle

import (
	"fmt"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
)

// advanceSequence lets Oracle find the limit of an identity column. Any other sequence needs the source's value.
func advanceSequence(w dialect.Writer, lag dialect.SequenceLag) []dialect.Statement {
	if column := lag.Column; column != nil && column.Identity != "" {
		generation := strings.ToUpper(string(column.Identity))
		if column.DefaultOnNull {
			generation += " ON NULL"
		}
		action := fmt.Sprintf("MODIFY (%s GENERATED %s AS IDENTITY (START WITH LIMIT VALUE))", quote(column.Name), generation)
		return []dialect.Statement{w.AlterTable("locks the table while it finds the highest value", action)}
	}
	if lag.Name.Name == "" || lag.SourceNext == nil {
		return nil
	}
	sql := fmt.Sprintf("ALTER SEQUENCE %s RESTART START WITH %s", w.Qualified(lag.Name), lag.SourceNext)
	return []dialect.Statement{w.Statement("needs release 18 or later", sql)}
}
