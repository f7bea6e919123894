package mysql

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	dialect "github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/schema"
)

var databaseGrant = regexp.MustCompile("^(GRANT|REVOKE) (.+) ON (\\*|`.+`|\".+\")\\.\\* (?:TO|FROM) ")

// grants finds out whether information_schema shows everything, since it hides
// what the login has no privilege on without a word.
func (r *reader) grants() error {
	lines, err := r.all("SHOW GRANTS")
	if err != nil {
		return fmt.Errorf("reading the login's grants: %w", err)
	}
	login, err := r.all("SELECT CURRENT_USER()")
	if err != nil || len(login) == 0 {
		return fmt.Errorf("reading the login's name: %w", err)
	}
	at := strings.LastIndex(login[0][0], "@")
	account := dialect.Literal(login[0][0][:max(at, 0)]) + "@" + dialect.Literal(login[0][0][at+1:])
	for _, database := range r.catalog.Schemas {
		held := privileges(lines, database)
		has := func(wanted ...string) bool {
			return slices.ContainsFunc(held, func(p string) bool { return p == "ALL PRIVILEGES" || slices.Contains(wanted, p) })
		}
		grant := func(privilege string) string {
			return fmt.Sprintf("GRANT %s ON %s.* TO %s", privilege, dialect.Quote(database), account)
		}
		switch {
		case !has("SELECT", "REFERENCES", "INSERT", "UPDATE"):
			r.catalog.Gaps = append(r.catalog.Gaps, schema.Gap{Kind: schema.Hidden, Object: database, Grant: grant("SELECT"),
				Reason: "the login has no privilege on the whole database, so tables and columns may be hidden from it"})
		case r.catalog.Engine == schema.MariaDB && !has("REFERENCES", "INSERT", "UPDATE", "SHOW VIEW", "TRIGGER"):
			r.hiddenActions[database] = schema.Gap{Kind: schema.ConstraintsRefused, Object: database, Grant: grant("SHOW VIEW"),
				Reason: "MariaDB hides the ON DELETE and ON UPDATE actions of foreign keys from a login that has only SELECT"}
		}
		if !has("TRIGGER") {
			r.catalog.Caveats = append(r.catalog.Caveats, schema.Caveat{What: "triggers in " + database, Why: "seeing them takes " + grant("TRIGGER")})
		}
	}
	return nil
}

// privileges lists what the lines of SHOW GRANTS give on a whole database.
func privileges(lines [][]string, database string) (held []string) {
	wildcards := strings.NewReplacer(`\_`, "_", `\%`, "%", "_", "?", "%", "*", "``", "`")
	for _, line := range lines {
		match := databaseGrant.FindStringSubmatch(line[0])
		if match == nil || !glob.Match(wildcards.Replace(strings.Trim(match[3], "`\"")), database) {
			continue
		}
		listed := strings.Split(strings.ReplaceAll(match[2], ", ", ","), ",")
		if match[1] == "GRANT" {
			held = append(held, listed...)
		} else {
			held = slices.DeleteFunc(held, func(p string) bool { return slices.Contains(listed, p) })
		}
	}
	return held
}
