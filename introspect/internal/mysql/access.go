package mysql

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/glob"

	driver "github.com/go-sql-driver/mysql"

	dialect "github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/schema"
)

// noSuchTable is an error that only a login with the privilege gets. Others are told that they lack it.
const noSuchTable = 1146

// access is what the login may do on one whole database.
//
// Grants on databases do not add up. Of those that match, the server applies one: the one with the exact name,
// or else a pattern, in an order that differs between releases. So a new grant can take privileges away.
type access struct {
	database string
	account  string
	// global comes from grants on all databases, and local from those on some.
	global, local privileges
	// isGuess is set if the server may apply another grant than the one that was assumed.
	isGuess bool
	// revoked is what a partial revoke takes away. A role's can outlast a grant to the login.
	revoked privileges

	// pattern is how an advised GRANT names the database. It has to repeat what it would replace.
	pattern         string
	replaced        privileges
	withGrantOption bool
}

func (a access) held() privileges { return slices.Concat(a.global, a.local) }

// on works out from the lines what the login is sure to have.
func (g grants) on(database string) access {
	a := access{database: database, account: g.account, pattern: g.rules.patternFor(database)}

	matching := map[holder][]grantLine{}
	for _, line := range g.lines {
		switch {
		case line.pattern == "":
			a.global = append(a.global, line.privileges...)
		case !line.matcher.MatchString(database):
		case line.isRevoke:
			a.revoked = append(a.revoked, line.privileges...)
		default:
			matching[line.holder] = append(matching[line.holder], line)
		}
	}

	for _, who := range []holder{theLogin, itsRoles, everyone} {
		if len(matching[who]) > 0 {
			a.addGrants(who, matching[who])
		}
	}
	a.global = a.global.without(a.revoked)
	a.local = a.local.without(a.revoked)
	return a
}

// addGrants takes the grants of one holder that match the database.
func (a *access) addGrants(who holder, lines []grantLine) {
	exact := linesOn(lines, glob.EscapeLike(a.database))
	if len(exact) == 0 {
		exact = linesOn(lines, a.database)
	}
	if len(exact) < len(lines) {
		a.isGuess = true
	}

	if len(exact) > 0 {
		a.local = append(a.local, privilegesOf(exact)...)
		if who == theLogin {
			a.pattern = exact[0].pattern
		}
		return
	}

	sure := privileges{allPrivileges}
	for _, line := range lines {
		sure = sure.sharedWith(privilegesOf(linesOn(lines, line.pattern)))
	}
	a.local = append(a.local, sure...)
	if who == theLogin {
		a.replaced = privilegesOf(lines)
		a.withGrantOption = slices.ContainsFunc(lines, func(line grantLine) bool { return line.grantOption })
	}
}

func linesOn(lines []grantLine, pattern string) []grantLine {
	return slices.DeleteFunc(slices.Clone(lines), func(line grantLine) bool { return line.pattern != pattern })
}

func privilegesOf(lines []grantLine) privileges {
	var all privileges
	for _, line := range lines {
		all = append(all, line.privileges.without(all)...)
	}
	return all
}

// findAccess asks the server where the lines leave a doubt. They also lack what another account of the same name lends.
func (s *server) findAccess(ctx context.Context, login grants, database string) (access, error) {
	a := login.on(database)
	isPlain := a.global.showTables() || a.local.showTables() && !a.isGuess
	if isPlain {
		return a, nil
	}

	_, err := s.Text(ctx, "SELECT 1 FROM "+dialect.Quote(database)+".driftcheck_no_such_table LIMIT 0")
	refusal, isRefusal := errors.AsType[*driver.MySQLError](err)
	if err != nil && !isRefusal {
		return a, fmt.Errorf("checking the login's grants: %w", err)
	}

	maySelect := isRefusal && refusal.Number == noSuchTable
	expected := a.local.includeAny("SELECT")
	switch {
	case maySelect && !expected:
		a.local = append(a.local, "SELECT")
		a.replaced = append(a.replaced, privileges{"SELECT"}.without(a.replaced)...)
	case expected && !maySelect:
		a.local = nil
	}
	return a, nil
}

// reportHidden notes in the catalog whether information_schema may hide the database's tables or triggers.
func (a access) reportHidden(catalog *schema.Catalog) {
	held := a.held()
	if !held.showTables() {
		catalog.Gaps = append(catalog.Gaps, schema.Gap{
			Kind:   schema.Hidden,
			Object: a.database,
			Grant:  a.statement("SELECT"),
			Reason: a.whyHidden(),
		})
	}
	if !held.includeAny("TRIGGER") {
		catalog.Caveats = append(catalog.Caveats, schema.Caveat{
			What: "triggers in " + a.database,
			Why:  "seeing them takes " + a.statement("TRIGGER"),
		})
	}
}

func (a access) whyHidden() string {
	if a.revoked.showTables() {
		return "a partial revoke takes the database from the login, so tables and columns may be hidden from it; " +
			"if the revoke is on a role, give the grant to that role"
	}
	if a.isGuess {
		return "only one of the grants that match a database applies, and it does not cover this one's tables, " +
			"so tables and columns may be hidden from the login"
	}
	return "the login has no privilege on the whole database, so tables and columns may be hidden from it"
}

// reportHiddenActions is for a database that has a foreign key.
func (a access) reportHiddenActions(catalog *schema.Catalog) {
	held := a.held()
	showActions := held.includeAny("REFERENCES", "INSERT", "UPDATE", "SHOW VIEW", "TRIGGER")
	// If the tables may be hidden, that gap says enough.
	if catalog.Engine == schema.MariaDB && held.showTables() && !showActions {
		catalog.Gaps = append(catalog.Gaps, schema.Gap{
			Kind:   schema.ConstraintsRefused,
			Object: a.database,
			Grant:  a.statement("SHOW VIEW"),
			Reason: "MariaDB hides the ON DELETE and ON UPDATE actions of foreign keys from a login that has only SELECT",
		})
	}
}

// statement writes the GRANT that adds a privilege on the database, and takes none away.
func (a access) statement(privilege string) string {
	listed := append(a.replaced.without(privileges{privilege, "USAGE"}), privilege)
	if slices.Contains(listed, allPrivileges) {
		listed = privileges{allPrivileges}
	}

	grant := fmt.Sprintf("GRANT %s ON %s.* TO %s", strings.Join(listed, ", "), dialect.Quote(a.pattern), a.account)
	if a.withGrantOption {
		grant += " WITH GRANT OPTION"
	}
	return grant
}
