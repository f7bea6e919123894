package mysql

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
)

// This file cuts a script into statements as the mysql client does.

func readClientCommand(l *ddl.Lexer) (ddl.Command, bool) {
	switch word := l.Word(0); {
	case word == "DELIMITER":
		l.SetDelimiter(strings.TrimSpace(l.RestOfLine()[len(word):]))
	case word == "SOURCE":
		return ddl.Include(l.RestOfLine()[len(word):]), true
	case l.Has(0, `\.`):
		return ddl.Include(l.RestOfLine()[len(`\.`):]), true
	case l.Byte(0) == '\\', l.Has(0, "mysqldump:"): // a warning of mysqldump's, redirected into the dump
		l.RestOfLine()
	default:
		return ddl.Command{}, false
	}
	return ddl.Command{}, true
}

// openingOfVersionedComment measures /*!40101 and MariaDB's /*M!100100, whose text the server runs.
func openingOfVersionedComment(l *ddl.Lexer) int {
	// With this version MariaDB hides a client command from every server.
	const noVersion = "999999"

	var opening int
	switch {
	case l.Has(0, "/*!"):
		opening = len("/*!")
	case l.Has(0, "/*M!"):
		opening = len("/*M!")
	default:
		return 0
	}
	if l.Has(opening, noVersion) {
		return 0
	}

	for l.Byte(opening) >= '0' && l.Byte(opening) <= '9' {
		opening++
	}
	return opening
}
