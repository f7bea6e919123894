package ddl

import (
	"errors"
	"strings"
)

// harmlessPrograms cannot reach a database.
var harmlessPrograms = NewWords(`CAT CD CHMOD CLEAR CLS DATE DEL DIR ECHO HEAD HOSTNAME ID LS MD MKDIR PAUSE PRINTF PWD
	RM RMDIR SLEEP TAIL TOUCH TRUE TYPE UNAME WC WHOAMI`)

// Shell is the command to run a line in the system's shell.
func Shell(line string) Command {
	line = strings.TrimSuffix(strings.TrimSpace(line), ";")
	program, _, _ := strings.Cut(line, " ")
	runsMore := strings.ContainsAny(line, "|;&`") || strings.Contains(line, "$(")
	if harmlessPrograms[strings.ToUpper(program)] && !runsMore {
		return Command{}
	}
	// The line is not repeated, because it may hold a password.
	return Command{Err: errors.New("it runs a program, which may change the database; comment it out, or read the database live")}
}
