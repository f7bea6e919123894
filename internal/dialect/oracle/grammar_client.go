package oracle

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
)

// This file cuts a script into statements as SQL*Plus does.

var (
	blockVerbs = ddl.NewWords("BEGIN DECLARE")
	// textCommands take the rest of their line as it is, even if it ends in a hyphen.
	textCommands = ddl.NewWords("REM REMARK PRO PROMPT")
	// commandsOfNoBearing are the other SQL*Plus commands that run no SQL.
	commandsOfNoBearing = ddl.NewWords(`SET SPOOL SPO WHENEVER DEF DEFINE UNDEF UNDEFINE CONN CONNECT DISCONNECT DISC
		EXIT QUIT SHOW SHO COL COLUMN ACC ACCEPT PAUSE HO HOST VAR VARIABLE PRINT DESC DESCRIBE CLEAR TTITLE BTITLE
		BREAK COMPUTE TIMING STARTUP SHUTDOWN ARCHIVE`)
)

func readSQLPlusCommand(l *ddl.Lexer) (ddl.Command, bool) {
	first := l.Byte(0)
	word := l.Word(0)
	switch {
	case first == '@', word == "START":
		arguments := l.RestOfLine()[len(word):]
		return ddl.Include(strings.TrimLeft(arguments, "@")), true
	case word == "EXEC", word == "EXECUTE":
		call := l.RestOfLine()[len(word):]
		return ddl.Command{Statement: "BEGIN " + call + ";"}, true
	case textCommands[word]:
		l.RestOfLine()
	case first == '!', first == '.', commandsOfNoBearing[word]:
		// A hyphen continues a command on the next line.
		for strings.HasSuffix(l.RestOfLine(), " -") {
			l.SkipBlanks()
		}
	default:
		return ddl.Command{}, false
	}
	return ddl.Command{}, true
}

// readLoneSlash consumes a slash that has its line to itself.
func readLoneSlash(l *ddl.Lexer) ddl.Ending {
	if !l.AtLineStart() || l.Byte(0) != '/' || !l.AloneOnLine(1) {
		return ddl.NotEnded
	}
	l.Advance(1)
	return ddl.Ended
}

func startsStatement(verb, object string) bool {
	if verb == "ALTER" && (object == "INDEX" || object == "TRIGGER") {
		return true
	}
	return verb == "GRANT" || ddl.StartsStatement(verb, object)
}

// endsPLSQL ends code at a slash, or where that was left out, at a statement that PL/SQL cannot hold.
func endsPLSQL(l *ddl.Lexer, last ddl.Token) bool {
	if readLoneSlash(l) == ddl.Ended {
		return true
	}
	if !last.Is(";") {
		return false
	}

	switch word := l.Word(0); word {
	case "CREATE", "ALTER", "DROP", "GRANT", "TRUNCATE", "PROMPT", "REM":
		return l.AtLineStart()
	case "COMMENT":
		return l.Has(len(word), " ON ")
	}
	return false
}
