package mysql

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
)

// This file tells whether a script is whole.

const (
	dumpPrograms = "mysqldump or mariadb-dump"
	dumpClosing  = "-- Dump completed"
	pumpClosing  = "-- Dump end time"
)

var dumps = []ddl.Dump{
	{
		Program:      dumpPrograms,
		Heading:      regexp.MustCompile(`^-- (MySQL|MariaDB) dump \d.*(Distrib|, for )`),
		Closing:      dumpClosing,
		WholeClosing: regexp.MustCompile(`:\d\d:\d\d$`),
	},
	{
		Program:      "mysqlpump",
		Heading:      regexp.MustCompile(`^-- Dump created by MySQL pump utility`),
		Closing:      pumpClosing,
		WholeClosing: regexp.MustCompile(`:\d\d \d{4}$`),
	},
}

// lastSaved are the variables in which a dump saves the last setting at its start, and
// from which it restores the last at its end. They show whether one without comments is whole.
var lastSaved = []string{"@OLD_SQL_NOTES", "@OLD_NOTE_VERBOSITY"}

// followSavedSettings sees an assignment to a variable, whose name may be "".
func followSavedSettings(c *ddl.Client, name string, value []ddl.Token, line int32) {
	switch {
	case c.Owes(dumpClosing), c.Owes(pumpClosing):
	case slices.Contains(lastSaved, name):
		c.Owe(name, line, ddl.CutDump(dumpPrograms, "SET "+strings.TrimPrefix(name, "@OLD_")+"="+name))
	case name == "@SAVED_CS_CLIENT" && !slices.ContainsFunc(lastSaved, c.Owes):
		// A dump saves this before each table, whatever its options.
		c.NoteEndlessDump()
	case !c.Unterminated:
		for i := range value {
			if restored := settingAt(value, i); slices.Contains(lastSaved, restored) {
				c.Settle(restored)
			}
		}
	}
}

// committingVerbs start the statements before which the server commits.
var committingVerbs = ddl.NewWords("CREATE ALTER DROP RENAME TRUNCATE LOCK GRANT REVOKE ANALYZE OPTIMIZE REPAIR FLUSH")

// followTransaction has a transaction reported that is open at the end. It can hold no DDL, but shows that the file was cut.
func followTransaction(c *ddl.Client, statement []ddl.Token) {
	const transaction, export = "transaction", "export"

	switch verb := statement[0]; {
	case beginsTransaction(statement):
		c.Settle(transaction)
		c.Owe(transaction, verb.Line, ddl.ErrUncommitted)
	case verb.IsAny("COMMIT", "ROLLBACK") && !ddl.Contains(statement, "TO"):
		c.Settle(transaction)
	case verb.Is("SET") && statement[len(statement)-1].Text == "NO_AUTO_VALUE_ON_ZERO":
		// So starts an export of phpMyAdmin. It has its keys last, and only its COMMIT shows that they are all there.
		c.Remember(export, "yes")
	case committingVerbs[verb.Text] && c.Setting(export) == "":
		c.Settle(transaction)
	}
}

func beginsTransaction(statement []ddl.Token) bool {
	if len(statement) == 1 {
		return statement[0].Is("BEGIN")
	}
	return statement[0].Is("BEGIN") && statement[1].Is("WORK") || statement[0].Is("START") && statement[1].Is("TRANSACTION")
}
