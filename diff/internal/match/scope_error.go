package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/list"
	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
	"github.com/driftcheck/driftcheck/schema"
)

// CheckScope refuses a table that was named and is not there, and a scope in which no table was found.
func (c *Comparison) CheckScope(foundTable bool) error {
	source := c.Source.Catalog
	if absent := c.absentTables(); len(absent) > 0 {
		var names []string
		for _, t := range source.Tables {
			names = append(names, t.Name)
		}
		return fmt.Errorf("%s has no table %s%s", source.Name, list.Few(absent), suggest.Hint(unqualified(absent[0]), names))
	}

	switch {
	case foundTable:
		return nil
	case len(c.options.Tables) > 0:
		return option.Errorf("no table of %s is in scope of %s; check %s, %s and %s",
			source.Name, list.Few(c.options.Tables), option.Tables, option.Exclude, option.Schemas)
	case len(source.Tables) > 0:
		return option.Errorf("no table of %s is in scope; check %s, %s and what the pipeline selects",
			source.Name, option.Exclude, option.Schemas)
	}

	schemas := list.Few(c.Source.Schemas())
	for _, gap := range source.Gaps {
		if gap.Kind == schema.Hidden {
			return fmt.Errorf("%s shows no table in %s; %s; ask for %s", source.Name, schemas, gap.Reason, gap.Grant)
		}
	}
	return option.Errorf("%s shows no table in %s; check the database and %s", source.Name, schemas, option.Schemas)
}

// absentTables lists the tables that were asked for by their plain names, and that neither side has.
func (c *Comparison) absentTables() []string {
	var absent []string
	for _, pattern := range c.options.Tables {
		name := strings.Trim(unqualified(pattern), "\"`")
		hasIt := func(side *Side) bool {
			// The dot may be a part of the table's name.
			return len(side.TablesNamed(name)) > 0 || len(side.TablesNamed(pattern)) > 0 || side.IsUnread(name)
		}
		if !glob.IsPattern(pattern) && !slices.ContainsFunc(c.Sides(), hasIt) {
			absent = append(absent, pattern)
		}
	}
	return absent
}

func unqualified(pattern string) string {
	return pattern[strings.LastIndex(pattern, ".")+1:]
}
