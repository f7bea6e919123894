package mysql

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	driver "github.com/go-sql-driver/mysql"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/introspect/internal/recording"
	"github.com/driftcheck/driftcheck/schema"
)

// The files in sql/ that the script runs, on the server and on each database.
var (
	serverQueries = []string{
		"settings", "schemas", "oldest_transaction", "worker_errors", "apply_logins", "privileges", "roles_mysql", "roles_mariadb",
		"locked_mysql", "locked_mariadb",
	}
	databaseQueries = []string{
		"tables", "columns", "indexes", "foreign_keys", "foreign_key_rules", "checks_mysql", "checks_mariadb", "partitions",
		"triggers", "recheck",
	}
)

// stateStatements has each release's form. Those of the others fail.
var stateStatements = []string{
	showGrants, selectLogin, selectRoles, selectOffset, selectOffset + andGTIDs, showConnections, showMasterStatus, showLogStatus,
	showLogs, selectRDSRetention, showSlaveHosts, showReplicas, showSlaveStatus, showReplicaStatus, showAllSlaves,
}

// showListedTables asks MariaDB what findDefaultPartition does, and works out keyOf for each statement.
// CHAR(96) is the backtick.
const showListedTables = `
DELIMITER //
BEGIN NOT ATOMIC
  FOR listed IN (
    SELECT DISTINCT CONCAT('SHOW CREATE TABLE ',
      CHAR(96 USING utf8), REPLACE(table_schema, CHAR(96 USING utf8), CHAR(96, 96 USING utf8)), CHAR(96, 46, 96 USING utf8),
      REPLACE(table_name, CHAR(96 USING utf8), CHAR(96, 96 USING utf8)), CHAR(96 USING utf8)) COLLATE utf8_bin AS shows
    FROM information_schema.partitions
    WHERE table_schema = %s AND partition_description = '0'
  ) DO
    SET @shows = listed.shows, @key = LEFT(SHA2(listed.shows, 256), 12);
    ` + recording.XMLKey + `
    EXECUTE IMMEDIATE @shows;
  END FOR;
END//
DELIMITER ;
`

// keyOf stands for a statement in the output, and changes with it. Users keep such output, so a statement
// that is reworded must still find its answer under the old key; the frozen file in fixtures/formats shows that.
func keyOf(statement string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(statement)))
}

// CollectScript returns the script for mysql.
func CollectScript(databases []string) string {
	var script strings.Builder
	fmt.Fprintf(&script, `-- %s. driftcheck takes its output as a source.
-- Run it as:  mysql --xml --force DATABASE < collect.sql > driftcheck.xml
-- It has the statements of several releases, so some are expected to fail.
SET NAMES utf8mb4;
%s
`, recording.ScriptMark, recording.XMLBegin)
	ask := func(key, statement string) { fmt.Fprintf(&script, "\n"+recording.XMLKey+"\n%s;\n", key, statement) }

	chosen := []string{"DATABASE()"}
	if len(databases) > 0 {
		chosen = nil
	}
	for _, name := range databases {
		// In hex, a name reads the same under any sql_mode.
		chosen = append(chosen, fmt.Sprintf("_utf8mb4 0x%x", name))
	}
	ask("'"+recording.SchemasKey+"'", "SELECT "+strings.Join(chosen, " AS name UNION ALL SELECT ")+" AS name")
	for _, statement := range stateStatements {
		ask("'"+keyOf(statement)+"'", statement)
	}
	for _, name := range serverQueries {
		text := live.QueryText(queries, name)
		ask("'"+keyOf(text)+"'", commentLine.ReplaceAllString(text, ""))
	}
	for _, database := range chosen {
		for _, name := range databaseQueries {
			text, _ := (&databaseReader{}).prepare(name)
			ask(fmt.Sprintf("CONCAT('%s ', %s)", keyOf(text), database), strings.Replace(text, "?", database, 1))
		}
		fmt.Fprintf(&script, showListedTables, database, "@key")
	}
	return script.String() + "\n" + recording.XMLEnd + "\n"
}

var lockWaitPrefix = regexp.MustCompile(`^SET STATEMENT lock_wait_timeout = \d+ FOR `)

// ReadCollected reads a catalog from the script's output.
func ReadCollected(ctx context.Context, output *recording.Recording, request live.Request) (*schema.Catalog, error) {
	answer := func(statement string, arguments []string) (*recording.Answer, error) {
		statement = lockWaitPrefix.ReplaceAllString(statement, "")
		if found := output.Take(strings.Join(append([]string{keyOf(statement)}, arguments...), " ")); found != nil {
			return found, nil
		}
		if statement == "SHOW WARNINGS" { // of locked tables, which the script has waited for
			return &recording.Answer{}, nil
		}
		// The client prints nothing for a statement that fails.
		return nil, &driver.MySQLError{
			Message: "the output has no answer to it; see the errors that the client printed, and collect again",
		}
	}
	s := &server{db: recording.Answerer(answer).Open()}
	defer s.Close()
	return s.Read(ctx, request)
}
