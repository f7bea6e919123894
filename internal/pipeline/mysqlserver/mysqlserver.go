// Package mysqlserver words the statements that change a MySQL server, as its release takes them.
package mysqlserver

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/schema"
)

// olderWords gives a variable or a statement the name that it had before MySQL 8.0.26, and that MariaDB keeps.
var olderWords = strings.NewReplacer("replica_", "slave_", "REPLICA ", "SLAVE ")

// InOwnWords respells a text about a MySQL replica for a server that has only the older words.
func InOwnWords(server *schema.Catalog, text string) string {
	if server.Engine == schema.MariaDB || serverstate.ReleaseOf(server.Version).Before(8, 0, 26) {
		return strings.TrimSpace(olderWords.Replace(text + " "))
	}
	return text
}

// SetVariable offers a change of a MySQL server's variable, which lasts where the release can do that. The value is SQL.
func SetVariable(on pipeline.Place, server *schema.Catalog, variable, value string) pipeline.Step {
	assignment := InOwnWords(server, variable) + " = " + value
	if server.Engine == schema.MySQL && serverstate.ReleaseOf(server.Version).From(8) {
		return pipeline.Offer(on, "", "SET PERSIST "+assignment)[0]
	}
	return pipeline.Offer(on, "put it in the option file too, or a restart undoes it", "SET GLOBAL "+assignment)[0]
}
