package postgres

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
)

// This file cuts a script into statements as psql does.

func readPsqlCommand(l *ddl.Lexer) (ddl.Command, bool) {
	if l.Byte(0) != '\\' {
		return ddl.Command{}, false
	}

	command, arguments, _ := strings.Cut(l.RestOfLine(), " ")
	switch command {
	case `\i`, `\ir`, `\include`, `\include_relative`:
		return ddl.Include(arguments), true
	case `\copy`:
		if strings.Contains(strings.ToLower(arguments), "from stdin") {
			skipRows(l)
		}
	}
	return ddl.Command{}, true
}

// readBackslashG consumes \g, \gset, \gexec and the like, which all send the statement.
func readBackslashG(l *ddl.Lexer) ddl.Ending {
	if !l.Has(0, `\g`) {
		return ddl.NotEnded
	}
	if strings.HasPrefix(l.RestOfLine(), `\gexec`) {
		return ddl.EndedToRunResult
	}
	return ddl.Ended
}

// startsStatement leaves out DROP TABLE, which is also a clause of ALTER PUBLICATION.
func startsStatement(verb, object string) bool {
	return verb != "DROP" && ddl.StartsStatement(verb, object)
}

func skipRowsOfCopy(l *ddl.Lexer, statement []ddl.Token) {
	if statement[0].Is("COPY") && ddl.Contains(statement, "STDIN") {
		skipRows(l)
	}
}

func skipRows(l *ddl.Lexer) { l.SkipLinesThrough(`\.`, "block of COPY rows") }
