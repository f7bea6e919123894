package mysql

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/glob"

	dialect "github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// grants is what the login may do.
type grants struct {
	// account is the login as a GRANT names it.
	account string
	rules   grantRules
	lines   []grantLine
}

// grantRules say how the server matches a grant with a database.
type grantRules struct {
	// literalNames is set by partial_revokes. Otherwise a grant names its databases by a LIKE pattern.
	literalNames bool
	caseBlind    bool
}

// holder is a set of grants of which the server applies only one to a database. The login has what all its holders have.
type holder int

const (
	// theLogin includes MySQL's roles, whose grants are merged with the login's own.
	theLogin holder = iota
	itsRoles
	everyone
)

// grantLine is a line of SHOW GRANTS that is about whole databases.
type grantLine struct {
	isRevoke   bool
	privileges privileges
	// pattern is "" for all databases.
	pattern     string
	matcher     *regexp.Regexp
	holder      holder
	grantOption bool
}

func (s *server) readGrants(ctx context.Context, rules grantRules) (grants, error) {
	lines, err := s.Text(ctx, showGrants)
	if err != nil {
		return grants{}, fmt.Errorf("reading the login's grants: %w", err)
	}

	login, err := s.Text(ctx, selectLogin)
	if err != nil {
		return grants{}, fmt.Errorf("reading the login's name: %w", err)
	}
	if len(login) == 0 {
		return grants{}, errors.New("reading the login's name: the server sent none")
	}
	return parseGrants(quoteAccount(login[0][0]), rules, live.FirstColumn(lines)), nil
}

// quoteAccount takes user@host. Only the user can hold a further @.
func quoteAccount(account string) string {
	at := strings.LastIndex(account, "@")
	user := account[:max(at, 0)]
	host := account[at+1:]
	return dialect.Literal(user) + "@" + dialect.Literal(host)
}

const quotedName = "(?:`(?:[^`]|``)*`|\"(?:[^\"]|\"\")*\"|'[^']*')"

// databaseGrant finds the verb, the privileges, the databases, the grantee and its host.
var databaseGrant = regexp.MustCompile(
	`^(GRANT|REVOKE) ([A-Z_, ]+) ON (\*|` + quotedName + `|[\w$]+)\.\* (?:TO|FROM) (` + quotedName + `|[^ @]+)(@?)`)

func parseGrants(account string, rules grantRules, lines []string) grants {
	login := grants{account: account, rules: rules}
	for _, line := range lines {
		match := databaseGrant.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		verb := match[1]
		listed := match[2]
		databases := match[3]
		grantee := match[4]
		hasHost := match[5] != ""

		parsed := grantLine{
			isRevoke:    verb == "REVOKE",
			privileges:  strings.Split(strings.ReplaceAll(listed, ", ", ","), ","),
			grantOption: strings.HasSuffix(line, " WITH GRANT OPTION"),
		}
		if databases != "*" {
			parsed.pattern = unquote(databases)
			parsed.matcher = rules.compile(parsed.pattern)
		}
		switch {
		case hasHost:
			parsed.holder = theLogin
		case grantee == "PUBLIC":
			parsed.holder = everyone
		default:
			parsed.holder = itsRoles
		}
		login.lines = append(login.lines, parsed)
	}
	return login
}

func unquote(name string) string {
	quote := name[:1]
	if quote != "`" && quote != `"` {
		return name
	}
	return strings.ReplaceAll(name[1:len(name)-1], quote+quote, quote)
}

func (r grantRules) compile(pattern string) *regexp.Regexp {
	expression := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "_"))
	if !r.literalNames {
		expression = glob.LikeToRegexp(pattern)
	}
	if r.caseBlind {
		expression = "(?i)" + expression
	}
	return regexp.MustCompile("^" + expression + "$")
}

// patternFor returns the pattern that matches one database and no other.
func (r grantRules) patternFor(database string) string {
	if r.literalNames {
		return database
	}
	return glob.EscapeLike(database)
}

type privileges []string

const allPrivileges = "ALL PRIVILEGES"

func (p privileges) includeAny(wanted ...string) bool {
	return slices.ContainsFunc(p, func(privilege string) bool {
		return privilege == allPrivileges || slices.Contains(wanted, privilege)
	})
}

func (p privileges) showTables() bool {
	return p.includeAny("SELECT", "REFERENCES", "INSERT", "UPDATE")
}

func (p privileges) without(others privileges) privileges {
	return slices.DeleteFunc(slices.Clone(p), func(privilege string) bool { return others.includeAny(privilege) })
}

func (p privileges) sharedWith(others privileges) privileges {
	if slices.Contains(p, allPrivileges) {
		return others
	}
	return p.without(p.without(others))
}
