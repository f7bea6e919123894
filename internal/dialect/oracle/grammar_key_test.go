package oracle

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl/ddltest"
)

func TestAPrimaryKeyOnlyLendsNotNull(t *testing.T) {
	const create = "CREATE TABLE t (a DATE, b DATE NOT NULL, c DATE CONSTRAINT n NOT NULL, CONSTRAINT k PRIMARY KEY (a, b, c));"
	for actions, want := range map[string]string{
		"NOCACHE":                                               "[A B C]",
		"DROP PRIMARY KEY":                                      "[B C]",
		"DISABLE CONSTRAINT k":                                  "[B C]",
		"DISABLE PRIMARY KEY ENABLE PRIMARY KEY":                "[A B C]",
		"MODIFY (a NOT NULL) DROP CONSTRAINT k":                 "[A B C]",
		"MODIFY (b NULL) DROP CONSTRAINT k":                     "[C]",
		"DROP CONSTRAINT n":                                     "[A B C]",
		"DROP CONSTRAINT n DROP CONSTRAINT k":                   "[B]",
		"RENAME COLUMN a TO z DROP PRIMARY KEY":                 "[B C]",
		"DROP COLUMN b CASCADE CONSTRAINTS":                     "[C]",
		"DROP PRIMARY KEY ADD PRIMARY KEY (b) DROP PRIMARY KEY": "[B C]",
	} {
		var notNull []string
		for _, column := range ddltest.Table(t, Syntax, create+"ALTER TABLE t "+actions).Columns {
			if column.NotNull {
				notNull = append(notNull, column.Name)
			}
		}
		t.Run(actions, func(t *testing.T) { ddltest.Expect(t, notNull, want) })
	}
}

func TestDisablingAKeyCascades(t *testing.T) {
	child := ddltest.Table(t, Syntax, `CREATE TABLE p (a DATE PRIMARY KEY, b DATE UNIQUE);
		CREATE TABLE c (a REFERENCES p, b REFERENCES p (b)); ALTER TABLE p DISABLE PRIMARY KEY CASCADE`)
	ddltest.Expect(t, []bool{child.Constraints[0].Disabled, child.Constraints[1].Disabled}, "[true false]")
}

func TestConstraintsInThePlural(t *testing.T) {
	table := ddltest.Table(t, Syntax, "CREATE TABLE t (constraints DATE); ALTER TABLE t ADD CONSTRAINTS k PRIMARY KEY (constraints)")
	ddltest.Expect(t, table.Constraints, "[{Name:K Kind:primary key Columns:[CONSTRAINTS]}]")
}
