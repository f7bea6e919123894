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

// grants is what SHOW GRANTS says of the login.
type grants struct {
	// lines have no backticks.
	lines []string
	// incomplete is set if the login may have rights that the lines do not show.
	incomplete bool
}

func (s *server) readGrants(ctx context.Context) grants {
	reply, err := s.web.Post(ctx, s.url, "SHOW GRANTS FORMAT TabSeparatedRaw")
	text := strings.ReplaceAll(strings.TrimSpace(string(reply.Body)), "`", "")
	lines := strings.Split(text, "\n")

	failed := err != nil || reply.Status != http.StatusOK
	hasRole := slices.ContainsFunc(lines, func(line string) bool { return !strings.Contains(line, " ON ") })
	return grants{lines: lines, incomplete: failed || hasRole}
}

// reportHidden looks for a right on the whole database, since system.tables hides the rest in silence.
func (g grants) reportHidden(catalog *schema.Catalog, database string) {
	granted, partlyRevoked := g.on(database)
	if granted && !partlyRevoked {
		return
	}

	if granted || g.incomplete {
		catalog.Caveats = append(catalog.Caveats, schema.Caveat{
			What: "whether all of " + database + " is visible",
			Why:  "SHOW GRANTS does not tell",
		})
		return
	}
	catalog.Gaps = append(catalog.Gaps, schema.Gap{
		Kind:   schema.Hidden,
		Object: database,
		Grant:  "GRANT SHOW ON " + clickhouse.Dialect.Quote(database) + ".* TO <the login>",
		Reason: "the login has no right on the whole database, so tables may be hidden from it",
	})
}

// showsTables finds the verb and the object of a line with a right that reveals tables.
// Others, such as SOURCES ON *.*, reveal none.
var showsTables = regexp.MustCompile(
	`^(GRANT|REVOKE) (?:.*, )?(?:ALL|SHOW|SHOW TABLES|SHOW COLUMNS|SELECT|INSERT|ALTER)(?:, .*)? ON (.+?) (?:TO|FROM) `)

func (g grants) on(database string) (granted, partlyRevoked bool) {
	for _, line := range g.lines {
		match := showsTables.FindStringSubmatch(line)
		if match == nil {
			continue
		}

		verb := match[1]
		object := match[2]
		if verb == "GRANT" && (object == "*.*" || object == database+".*") {
			granted = true
		}
		if verb == "REVOKE" && strings.HasPrefix(object, database+".") {
			partlyRevoked = true
		}
	}
	return granted, partlyRevoked
}
