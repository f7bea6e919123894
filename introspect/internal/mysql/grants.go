package mysql

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	dialect "github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// grants is what the login may do.
type grants struct {
	// account is the login as a GRANT names it.
	account string
	// lines are those of SHOW GRANTS.
	lines []string
}

func (s *server) readGrants(ctx context.Context) (grants, error) {
	lines, err := s.Text(ctx, "SHOW GRANTS")
	if err != nil {
		return grants{}, fmt.Errorf("reading the login's grants: %w", err)
	}

	login, err := s.Text(ctx, "SELECT CURRENT_USER()")
	if err != nil {
		return grants{}, fmt.Errorf("reading the login's name: %w", err)
	}
	if len(login) == 0 {
		return grants{}, errors.New("reading the login's name: the server sent none")
	}
	return grants{account: quoteAccount(login[0][0]), lines: live.FirstColumn(lines)}, nil
}

// quoteAccount takes user@host. Only the user can hold a further @.
func quoteAccount(account string) string {
	at := strings.LastIndex(account, "@")
	user := account[:max(at, 0)]
	host := account[at+1:]
	return dialect.Literal(user) + "@" + dialect.Literal(host)
}

// reportHidden notes in the catalog whether information_schema may hide a database's tables or triggers.
func (g grants) reportHidden(catalog *schema.Catalog, database string) {
	held := g.on(database)
	if !held.showTables() {
		catalog.Gaps = append(catalog.Gaps, schema.Gap{
			Kind:   schema.Hidden,
			Object: database,
			Grant:  g.statement("SELECT", database),
			Reason: "the login has no privilege on the whole database, so tables and columns may be hidden from it",
		})
	}
	if !held.includeAny("TRIGGER") {
		catalog.Caveats = append(catalog.Caveats, schema.Caveat{
			What: "triggers in " + database,
			Why:  "seeing them takes " + g.statement("TRIGGER", database),
		})
	}
}

// reportHiddenActions is for a database that has a foreign key.
func (g grants) reportHiddenActions(catalog *schema.Catalog, database string) {
	held := g.on(database)
	showActions := held.includeAny("REFERENCES", "INSERT", "UPDATE", "SHOW VIEW", "TRIGGER")
	// If the tables may be hidden, that gap says enough.
	if catalog.Engine == schema.MariaDB && held.showTables() && !showActions {
		catalog.Gaps = append(catalog.Gaps, schema.Gap{
			Kind:   schema.ConstraintsRefused,
			Object: database,
			Grant:  g.statement("SHOW VIEW", database),
			Reason: "MariaDB hides the ON DELETE and ON UPDATE actions of foreign keys from a login that has only SELECT",
		})
	}
}

// statement writes the GRANT that gives the login a privilege on a database.
func (g grants) statement(privilege, database string) string {
	return fmt.Sprintf("GRANT %s ON %s.* TO %s", privilege, dialect.Quote(database), g.account)
}

var (
	// databaseGrant finds the verb, the privileges and the databases of a line that is about whole databases.
	databaseGrant = regexp.MustCompile("^(GRANT|REVOKE) (.+) ON (\\*|`.+`|\".+\")\\.\\* (?:TO|FROM) ")
	// likeToGlob is needed because a grant names its databases by a LIKE pattern.
	likeToGlob = strings.NewReplacer(`\_`, "_", `\%`, "%", "_", "?", "%", "*", "``", "`")
)

// on lists the privileges that the login has on a whole database.
func (g grants) on(database string) privileges {
	var held privileges
	for _, line := range g.lines {
		match := databaseGrant.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		verb := match[1]
		listed := strings.Split(strings.ReplaceAll(match[2], ", ", ","), ",")
		pattern := likeToGlob.Replace(strings.Trim(match[3], "`\""))
		if !glob.Match(pattern, database) {
			continue
		}

		if verb == "GRANT" {
			held = append(held, listed...)
		} else {
			held = slices.DeleteFunc(held, func(privilege string) bool { return slices.Contains(listed, privilege) })
		}
	}
	return held
}

type privileges []string

func (p privileges) includeAny(wanted ...string) bool {
	return slices.ContainsFunc(p, func(privilege string) bool {
		return privilege == "ALL PRIVILEGES" || slices.Contains(wanted, privilege)
	})
}

func (p privileges) showTables() bool {
	return p.includeAny("SELECT", "REFERENCES", "INSERT", "UPDATE")
}
