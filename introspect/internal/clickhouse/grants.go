package clickhouse

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect/clickhouse"
	"github.com/driftcheck/driftcheck/schema"
)

// showsTables matches a list of rights of which one reveals tables. Others, such as SOURCES ON *.*, reveal none.
var showsTables = regexp.MustCompile(`^(GRANT|REVOKE) (.*, )?(ALL|SHOW|SHOW TABLES|SHOW COLUMNS|SELECT|INSERT|ALTER)(, .*)? ON (.+?) (TO|FROM) `)

// checkGrants looks for a right on each whole database, since system.tables hides the rest in silence.
func (s *server) checkGrants(ctx context.Context, catalog *schema.Catalog) {
	status, reply, err := s.Do(ctx, s.url, "SHOW GRANTS FORMAT TabSeparatedRaw")
	lines := strings.Split(strings.ReplaceAll(strings.TrimSpace(string(reply)), "`", ""), "\n")
	viaRole := slices.ContainsFunc(lines, func(line string) bool { return !strings.Contains(line, " ON ") })
	for _, database := range catalog.Schemas {
		var granted, revoked bool
		for _, line := range lines {
			if match := showsTables.FindStringSubmatch(line); match != nil {
				verb, on := match[1], match[5]
				granted = granted || verb == "GRANT" && (on == "*.*" || on == database+".*")
				revoked = revoked || verb == "REVOKE" && strings.HasPrefix(on, database+".")
			}
		}
		switch {
		case granted && !revoked:
		case granted || err != nil || status != http.StatusOK || viaRole:
			catalog.Caveats = append(catalog.Caveats, schema.Caveat{What: "whether all of " + database + " is visible", Why: "SHOW GRANTS does not tell"})
		default:
			catalog.Gaps = append(catalog.Gaps, schema.Gap{Kind: schema.Hidden, Object: database, Grant: "GRANT SHOW ON " + clickhouse.Dialect.Quote(database) + ".* TO <the login>",
				Reason: "the login has no right on the whole database, so tables may be hidden from it"})
		}
	}
}
