package ddl

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/change"
)

// databases keeps the DDL of one database apart from that of others, since a catalog describes one.
// The database in which a script starts has no name.
type databases struct {
	current string
	// home is the first that got DDL, if hasHome.
	home    string
	hasHome bool
	// reported holds the others that got DDL.
	reported map[string]bool
}

// startFile allows that the next file of a folder names the database which the earlier ones ran in.
func (d *databases) startFile() {
	if d.home == "" {
		d.hasHome = false
	}
}

// confine takes the changes out of a statement that runs in another database, and makes the first such statement an error.
func (d *databases) confine(statement *change.Statement) {
	if d.hasHome && d.current == d.home || !slices.ContainsFunc(statement.Changes, staysInDatabase) {
		return
	}
	if !d.hasHome {
		d.home = d.current
		d.hasHome = true
		return
	}

	*statement = change.Statement{Location: statement.Location, Text: statement.Text}
	if d.reported[d.current] {
		return
	}
	if d.reported == nil {
		d.reported = map[string]bool{}
	}
	d.reported[d.current] = true
	statement.Err = fmt.Errorf("this DDL runs in the database %.64s, and earlier DDL in another, so it was left out; "+
		"give each database a file of its own, or connect to it at the top", d.current)
}

func staysInDatabase(c change.Change) bool {
	switch c.Op.(type) {
	case change.Declare, change.CreateSchema, change.DropSchema, change.SetLogging:
		return false
	}
	return true
}

// isElsewhere reports whether the script is in another database than the one that the catalog describes.
func (d *databases) isElsewhere() bool { return d.hasHome && d.current != d.home }
