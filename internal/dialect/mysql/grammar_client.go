package mysql

import (
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// This file cuts a script into statements as the mysql client does.

// shortCommands gives the name of each command that the clients of MySQL 8.4 and MariaDB also take as a backslash and a letter.
var shortCommands = map[int]string{
	'?': "HELP", 'h': "HELP", 'C': "CHARSET", 'c': "CLEAR", 'r': "CONNECT", 'd': "DELIMITER", 'e': "EDIT", 'q': "QUIT",
	'n': "NOPAGER", 't': "NOTEE", 'w': "NOWARNING", 'P': "PAGER", 'p': "PRINT", 'R': "PROMPT", '#': "REHASH",
	'x': "RESETCONNECTION", '.': "SOURCE", 's': "STATUS", '!': "SYSTEM", 'T': "TEE", 'u': "USE", 'W': "WARNINGS", '-': "SANDBOX",
}

var (
	// commandsWithArguments take the rest of their line.
	commandsWithArguments = ddl.NewWords(`CHARSET CONNECT DELIMITER HELP PAGER PROMPT QUERY_ATTRIBUTES SOURCE
		SSL_SESSION_DATA_PRINT SYSTEM TEE`)
	// bareCommands stand alone.
	bareCommands = ddl.NewWords(`CLEAR EDIT EGO EXIT GO NOPAGER NOTEE NOWARNING PRINT QUIT REHASH RESETCONNECTION
		SANDBOX STATUS WARNINGS`)
)

func readClientCommand(l *ddl.Lexer) (ddl.Command, bool) {
	if l.Byte(0) == '\\' {
		return readShortCommand(l)
	}

	switch word := l.Word(0); {
	case l.Has(0, "mysqldump:"), l.Has(0, "mariadb-dump:"):
		// A warning that was redirected into the dump. After an error, the closing line is missing.
		l.RestOfLine()
		return ddl.Command{}, true
	case l.Byte(len(word)) == ':': // a label
	case commandsWithArguments[word]:
		l.Advance(len(word))
		return clientCommand(l, word, readArguments(l, word)), true
	case bareCommands[word] && l.EndsCommand(len(word)):
		l.Advance(len(word))
		return clientCommand(l, word, ""), true
	}
	return ddl.Command{}, false
}

func readShortCommand(l *ddl.Lexer) (ddl.Command, bool) {
	if l.Byte(1) == 'N' { // NULL
		return ddl.Command{}, false
	}
	name, known := shortCommands[l.Byte(1)]
	if !known {
		l.RestOfLine()
		return ddl.UnknownCommand(), true
	}

	l.Advance(len(`\x`))
	if bareCommands[name] {
		return clientCommand(l, name, ""), true
	}
	return clientCommand(l, name, readArguments(l, name)), true
}

// readArguments stops at a semicolon, after which the line may go on with statements.
func readArguments(l *ddl.Lexer, name string) string {
	const longest = 4096
	if name == "DELIMITER" || name == "SYSTEM" {
		return l.RestOfLine()
	}

	var text []byte
	for len(text) < longest && !l.EndsCommand(0) {
		if l.Has(0, "*/") { // a dump writes /*!\C utf8mb4 */
			break
		}
		text = append(text, byte(l.Byte(0)))
		l.Advance(1)
	}
	return strings.TrimSpace(string(text))
}

func clientCommand(l *ddl.Lexer, name, arguments string) ddl.Command {
	first := ""
	if fields := strings.Fields(arguments); len(fields) > 0 {
		first = strings.Trim(fields[0], "'\"`")
	}

	switch name {
	case "DELIMITER":
		if first != "" {
			l.SetDelimiter(first)
		}
	case "SOURCE":
		return ddl.Command{Action: ddl.RunFile, Name: strings.Trim(arguments, `'"`)}
	case "TEE":
		return ddl.Command{Action: ddl.WriteFile, Name: arguments}
	case "USE":
		return ddl.Command{Statement: "USE " + arguments}
	case "CONNECT", "RESETCONNECTION":
		return ddl.Command{Action: ddl.Connect, Schema: first, KeepsSchema: first == ""}
	case "EXIT", "QUIT":
		return ddl.Command{Action: ddl.Leave}
	case "CLEAR":
		return ddl.Command{Action: ddl.Discard}
	case "SYSTEM":
		return ddl.Shell(arguments)
	case "EDIT":
		return ddl.Unfollowed("edit")
	}
	return ddl.Command{}
}

// readGo consumes \g or \G, which end a statement whatever the delimiter is.
func readGo(l *ddl.Lexer) ddl.Ending {
	if !l.Has(0, `\g`) {
		return ddl.NotEnded
	}
	l.Advance(len(`\g`))
	return ddl.Ended
}

// Releases, as versioned comments write them.
const (
	// newestMySQL and newestMariaDB are assumed unless a dump names a later release.
	newestMySQL   = 80499
	newestMariaDB = 129999
	// MariaDB skips the comments for MySQL from firstNotShared up to its own releases.
	firstNotShared = 50700
	firstMariaDB   = 100000
)

// openingOfVersionedComment measures /*!40101 and MariaDB's /*M!100100, if the server runs their text.
func openingOfVersionedComment(l *ddl.Lexer) int {
	const fewestDigits, mostDigits = 5, 6

	forMariaDB := l.Has(0, "/*M!")
	opening := len("/*!")
	if forMariaDB {
		opening = len("/*M!")
	} else if !l.Has(0, "/*!") {
		return 0
	}

	version := 0
	digits := 0
	for digits < mostDigits {
		c := l.Byte(opening + digits)
		if c < '0' || c > '9' {
			break
		}
		version = 10*version + c - '0'
		digits++
	}
	if digits < fewestDigits {
		version = 0
		digits = 0
	}
	if !runsComment(l.Client(), version, forMariaDB) {
		return 0
	}
	return opening + digits
}

func runsComment(c *ddl.Client, version int, forMariaDB bool) bool {
	dumped := releaseNumber(c.Version)
	switch {
	case c.Engine == schema.MariaDB, dumped >= firstMariaDB:
		onlyForMySQL := !forMariaDB && version >= firstNotShared && version < firstMariaDB
		return !onlyForMySQL && version <= max(newestMariaDB, dumped)
	case c.Engine == schema.MySQL:
		return !forMariaDB && version <= max(newestMySQL, dumped)
	}
	// The text is from a server's own catalog.
	return version <= newestMariaDB
}

// releaseNumber writes 8.4.2 as 80402.
func releaseNumber(version string) int {
	version, _, _ = strings.Cut(version, "-")
	number := 0
	for part := range strings.SplitSeq(version, ".") {
		value, _ := strconv.Atoi(part) // an unknown release is 0
		number = 100*number + value
	}
	return number
}
