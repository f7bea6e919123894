package postgres

import (
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
)

// This file cuts a script into statements as psql does.

var dumps = []ddl.Dump{
	{
		Program:  "pg_dump",
		IsFramed: true,
		Heading:  regexp.MustCompile(`^-- PostgreSQL database dump$`),
		Closing:  "-- PostgreSQL database dump complete",
	},
	{
		Program: "pg_dumpall",
		Heading: regexp.MustCompile(`^-- PostgreSQL database cluster dump$`),
		Closing: "-- PostgreSQL database cluster dump complete",
	},
}

var (
	// commandsOfNoBearing are those in the help of psql 18 that only print, or set how it prints.
	commandsOfNoBearing = ddl.NewWords(`? a bind bind_named C close_prepared conninfo copyright echo encoding endpipeline
		errverbose f flush flushrequest getresults h H help html lo_export lo_import lo_list lo_unlink p password print
		pset qecho s setenv startpipeline syncpipeline t T timing warn x`)
	// listingCommand matches those that describe objects.
	listingCommand = regexp.MustCompile(`^(d[A-Za-z]*|l|list|lo_list|z|sf|sv)[Sx+]*$`)
	fromStdin      = regexp.MustCompile(`(?i)\bfrom\s+stdin\b`)
	// editingCommands run what an editor leaves, or a statement that was stored under a name.
	editingCommands = ddl.NewWords("e edit ef ev parse")
	// sendingCommands end a statement.
	sendingCommands = map[string]ddl.Ending{
		";":            ddl.Ended,
		"g":            ddl.Ended,
		"gx":           ddl.Ended,
		"watch":        ddl.Ended,
		"crosstabview": ddl.Ended,
		"sendpipeline": ddl.Ended,
		"gexec":        ddl.EndedToRunResult,
		"gset":         ddl.EndedToSetVariables,
		"gdesc":        ddl.EndedUnsent,
	}
)

func readPsqlCommand(l *ddl.Lexer) (ddl.Command, bool) {
	if l.Byte(0) != '\\' {
		return ddl.Command{}, false
	}
	line := l.Line()
	name := commandName(l)
	l.Advance(1 + len(name))

	switch name {
	case `\`: // it ends the arguments of the command before it
		return ddl.Command{}, true
	case "!":
		return ddl.Shell(l.RestOfLine()), true
	case "copy":
		if fromStdin.MatchString(l.RestOfLine()) {
			skipRows(l)
		}
		return ddl.Command{}, true
	}

	given := readArguments(l)
	switch {
	case name == "echo" && strings.Contains(given.text(), "EXTENSION"):
		// The server drops this line, with its \quit, from the script of an extension.
		l.RestOfLine()
	case name == "restrict":
		l.Client().Owe("restrict "+given.text(), line, ddl.CutDump("pg_dump", `\unrestrict`))
	case name == "unrestrict":
		l.Client().Settle("restrict " + given.text())
	default:
		return psqlCommand(name, given), true
	}
	return ddl.Command{}, true
}

// commandName returns what follows the backslash that comes next.
func commandName(l *ddl.Lexer) string {
	const longestName = 24
	if c := l.Byte(1); c == '\\' || c == ';' || c == '!' {
		return string(rune(c))
	}

	var name []byte
	for len(name) < longestName {
		c := l.Byte(1 + len(name))
		if c <= ' ' || c == '\\' || c == ';' {
			break
		}
		name = append(name, byte(c))
	}
	return string(name)
}

func psqlCommand(name string, given commandArguments) ddl.Command {
	switch name {
	case "i", "include":
		return ddl.Command{Action: ddl.RunFile, Name: given.first()}
	case "ir", "include_relative":
		return ddl.Command{Action: ddl.RunFile, Name: given.first(), Beside: true}
	case "o", "out", "w", "write":
		return output(given)
	case "cd":
		return ddl.Command{Action: ddl.ChangeFolder, Name: given.first()}
	case "c", "connect":
		return ddl.Command{Action: ddl.Connect, Name: databaseIn(given)}
	case "q", "quit":
		return ddl.Command{Action: ddl.Leave}
	case "r", "reset":
		return ddl.Command{Action: ddl.Discard}
	case "if":
		return ddl.Command{Action: ddl.If, Condition: given.truth()}
	case "elif":
		return ddl.Command{Action: ddl.ElseIf, Condition: given.truth()}
	case "else":
		return ddl.Command{Action: ddl.ElseIf, Condition: ddl.True}
	case "endif":
		return ddl.Command{Action: ddl.EndIf}
	case "set":
		return setVariable(given)
	case "unset", "getenv":
		return forgetVariable(given.first())
	case "prompt":
		return forgetVariable(given.last())
	}

	switch {
	case commandsOfNoBearing[name], listingCommand.MatchString(name), sendingCommands[name] != ddl.NotEnded:
		return ddl.Command{}
	case editingCommands[name]:
		return ddl.Unfollowed(`\` + name)
	}
	return ddl.UnknownCommand()
}

// output sends results to a file, or after a bar to a program.
func output(given commandArguments) ddl.Command {
	if program, isPipe := strings.CutPrefix(given.text(), "|"); isPipe {
		return ddl.Shell(program)
	}
	return ddl.Command{Action: ddl.WriteFile, Name: given.first()}
}

var databaseInConnection = regexp.MustCompile(`(?:\bdbname\s*=\s*'?|^postgres(?:ql)?://(?:.*@)?[^/@]*/)([^'\s?@]+)`)

// databaseIn returns the database that \connect names, or "" for the same one. It never returns a password.
func databaseIn(given commandArguments) string {
	if strings.HasPrefix(given.first(), "-reuse-previous") {
		given.values = given.values[1:]
	}
	name := strings.Trim(given.first(), `"`)
	if match := databaseInConnection.FindStringSubmatch(name); match != nil {
		return match[1]
	}
	if name == "-" || name == ":DBNAME" || strings.Contains(name, "=") || strings.Contains(name, "://") {
		return ""
	}
	return name
}

// readBackslashG consumes \g, \gset, \gexec and the like, which all end the statement.
func readBackslashG(l *ddl.Lexer) ddl.Ending {
	if l.Byte(0) != '\\' {
		return ddl.NotEnded
	}
	name := commandName(l)
	ending := sendingCommands[name]
	if ending == ddl.NotEnded {
		return ending
	}

	l.Advance(1 + len(name))
	if name == ";" {
		return ending
	}
	given := readArguments(l)
	if prefix := given.first(); ending == ddl.EndedToSetVariables && prefix != "" {
		l.Client().ForgetVariables(prefix)
		return ddl.Ended
	}
	if strings.HasPrefix(given.text(), "|") && output(given).Err != nil {
		return ddl.EndedToRunResult // the program may be another client
	}
	return ending
}

// startsStatement leaves out DROP TABLE, which is also a clause of ALTER PUBLICATION.
func startsStatement(verb, object string) bool {
	return verb != "DROP" && ddl.StartsStatement(verb, object)
}

func skipRowsOfCopy(l *ddl.Lexer, statement []ddl.Token) {
	if !statement[0].Is("COPY") {
		return
	}
	// A query can only be copied out, and a table's first FROM names the origin.
	from := ddl.IndexOf(statement, "FROM")
	if from > 0 && from+1 < len(statement) && !statement[1].Is("(") && statement[from+1].Is("STDIN") {
		skipRows(l)
	}
}

func skipRows(l *ddl.Lexer) { l.SkipLinesThrough(`\.`, "block of COPY rows") }

// followStringSetting follows standard_conforming_strings. While it is off, a backslash escapes in every string.
func followStringSetting(c *ddl.Client, statement []ddl.Token) {
	const (
		name = "STANDARD_CONFORMING_STRINGS"
		// The session's value, and what it was at the start of the transaction, are kept as "off" or "".
		session = "strings"
		atBegin = "strings at begin"
		off     = "off"
	)
	first := statement[0]
	value := c.Setting(session)
	switch {
	case first.Is("SET") && ddl.Contains(statement, name):
		value = ""
		if truthOf(statement[len(statement)-1].Text) == ddl.False {
			value = off
		}
	case first.IsAny("RESET", "DISCARD") && ddl.Contains(statement, name, "ALL"):
		value = ""
	case first.IsAny("BEGIN", "START"):
		c.Remember(atBegin, value)
		return
	case first.IsAny("ROLLBACK", "ABORT") && !ddl.Contains(statement, "TO"):
		value = c.Setting(atBegin)
	case !first.IsAny("COMMIT", "END"):
		return
	}

	c.Lexicon.EscapesInStrings = value == off
	if !ddl.Contains(statement, "LOCAL") {
		c.Remember(session, value)
	}
}
