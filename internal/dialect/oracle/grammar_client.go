package oracle

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
)

// This file cuts a script into statements as SQL*Plus does.

var blockVerbs = ddl.NewWords("BEGIN DECLARE")

var (
	// settingsOfSQL follow a SET that is a statement, and may span lines.
	settingsOfSQL = ddl.NewWords("CONSTRAINT CONSTRAINTS ROLE TRANSACTION")
	// textCommands take the rest of their line as it is, even if it ends in a hyphen.
	textCommands = commands("REM[ARK] PRO[MPT]")
	// commandsOfNoBearing run no SQL of the script's. The second group is SQLcl's.
	commandsOfNoBearing = commands(`ARCHIVE ATTR[IBUTE] BRE[AK] BTI[TLE] CL[EAR] COMP[UTE] DESC[RIBE] DISC[ONNECT] HELP
		HIST[ORY] L[IST] OERR PASSW[ORD] PAU[SE] PING PRI[NT] RECOVER REPF[OOTER] REPH[EADER] SHO[W] SHUTDOWN STARTUP STORE
		TIMI[NG] TTI[TLE] VAR[IABLE] WHENEVER XQUERY

		CODESCAN CONNMGR CTAS DDL FIND FORMAT INFO[RMATION] NET PWD SSHTUNNEL TNSPING UNLOAD VERSION WHICH`)
	// unfollowedCommands edit or repeat a statement, or make objects in ways of their own.
	unfollowedCommands = commands(`A[PPEND] C[HANGE] COPY DEL ED[IT] GET I[NPUT] R[UN]

		ALIAS APEX BRIDGE DATAPUMP DP LB LIQUIBASE PROJECT REPEAT SCRIPT SODA`)
	//nolint:misspell // the end of CONNECT
	followedCommands = commands(`ACC[EPT] ARG[UMENT] CD COL[UMN] CONN[ECT] DEF[INE] EXEC[UTE] EXIT HO[ST] LOAD QUIT SAV[E] SET
		SPO[OL] STA[RT] UNDEF[INE]`)
)

// commands gives the full name for each way to write a command. The letters in brackets may be cut off.
func commands(list string) map[string]string {
	names := map[string]string{}
	for command := range strings.FieldsSeq(list) {
		shortest, optional, _ := strings.Cut(strings.TrimSuffix(command, "]"), "[")
		for n := range len(optional) + 1 {
			names[shortest+optional[:n]] = shortest + optional
		}
	}
	return names
}

func readSQLPlusCommand(l *ddl.Lexer) (ddl.Command, bool) {
	word := l.Word(0)
	switch first := l.Byte(0); {
	case first == '@':
		line := readCommandLine(l)
		command := startScript(l.Client(), strings.TrimLeft(line, "@"))
		command.Beside = strings.HasPrefix(line, "@@")
		return command, true
	case first == '!', first == '$':
		return ddl.Shell(l.RestOfLine()[1:]), true
	case word == "SET" && settingsOfSQL[l.Word(len("SET "))]:
		return ddl.Command{}, false
	case textCommands[word] != "":
		l.RestOfLine()
	case first == '.', commandsOfNoBearing[word] != "":
		readCommandLine(l)
	case unfollowedCommands[word] != "":
		readCommandLine(l)
		return ddl.Unfollowed(unfollowedCommands[word]), true
	case followedCommands[word] != "":
		l.Advance(len(word))
		return followCommand(l.Client(), followedCommands[word], readCommandLine(l)), true
	default:
		return ddl.Command{}, false
	}
	return ddl.Command{}, true
}

// readCommandLine consumes the rest of a command, which a hyphen continues on the next line.
func readCommandLine(l *ddl.Lexer) string {
	var text strings.Builder
	for {
		line, continues := strings.CutSuffix(l.RestOfLine(), " -")
		text.WriteString(line)
		if !continues {
			return text.String()
		}
		text.WriteByte(' ')
		l.SkipBlanks()
	}
}

func followCommand(c *ddl.Client, name, line string) ddl.Command {
	line = strings.TrimSuffix(expand(c, line), ";")
	words := strings.Fields(strings.ToUpper(line))
	switch name {
	case "START":
		return startScript(c, line)
	case "EXECUTE":
		return ddl.Command{Statement: "BEGIN " + line + ";"}
	case "EXIT", "QUIT":
		return ddl.Command{Action: ddl.Exit}
	case "HOST":
		return ddl.Shell(line)
	case "CONNECT":
		return ddl.Command{Action: ddl.Connect, Schema: schemaOfLogin(line)}
	case "SPOOL":
		return spoolTo(ddl.Include(line).Name)
	case "SAVE":
		return ddl.Command{Action: ddl.WriteFile, Name: ddl.Include(line).Name}
	case "CD":
		return ddl.Command{Action: ddl.ChangeFolder, Name: ddl.Include(line).Name}
	case "LOAD":
		if slices.Contains(words, "NEW") || slices.Contains(words, "CREATE_DDL") {
			return ddl.Unfollowed(name)
		}
	case "SET":
		followDefineSetting(c, words)
	case "DEFINE":
		return define(line)
	case "UNDEFINE":
		return forget(words)
	case "ACCEPT":
		return forget(words[:min(1, len(words))])
	case "COLUMN":
		return forget(variablesOfColumn(words))
	}
	return ddl.Command{}
}

// spoolTo gives a file the extension that SQL*Plus does, so that SPOOL x does not write the script that @x runs.
func spoolTo(file string) ddl.Command {
	if path.Ext(file) == "" {
		file += ".lst"
	}
	return ddl.Command{Action: ddl.WriteFile, Name: file}
}

// login matches the user before a password or a service. In proxy[user], the session is the user's.
var login = regexp.MustCompile(`^(?:[\w$#]+\[)?([\w$#]+|"[^"/]+")\]?(?:[/@\s]|$)`)

// schemaOfLogin returns the user that CONNECT names, or "" for an administrator or one that is not known.
func schemaOfLogin(line string) string {
	match := login.FindStringSubmatch(line)
	if match == nil || strings.Contains(strings.ToUpper(line), " AS SYS") {
		return ""
	}
	if user, isQuoted := strings.CutPrefix(match[1], `"`); isQuoted {
		return strings.TrimSuffix(user, `"`)
	}
	return strings.ToUpper(match[1])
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
func endsPLSQL(l *ddl.Lexer, code []ddl.Token) bool {
	if readLoneSlash(l) == ddl.Ended {
		return true
	}
	if !code[len(code)-1].Is(";") {
		return false
	}

	if l.Byte(0) == '@' || l.Has(0, "SHOW ERR") {
		return l.AtLineStart()
	}
	switch word := l.Word(0); word {
	case "CREATE", "ALTER", "DROP", "GRANT", "TRUNCATE":
		return l.AtLineStart()
	case "PROMPT", "REM": // these can also name variables
		return l.AtLineStart() && mayBeWhole(code) && !l.Has(len(word), " :=")
	case "COMMENT":
		return l.Has(len(word), " ON ")
	}
	return false
}

// mayBeWhole reports whether code that ends in a semicolon could be over: it closes a block, or is a type's declaration.
func mayBeWhole(code []ddl.Token) bool {
	const (
		longestEnd  = 3 // END name;
		longestHead = 6 // CREATE OR REPLACE EDITIONABLE TYPE BODY
	)
	end := code[max(0, len(code)-longestEnd):]
	head := code[:min(len(code), longestHead)]

	closesBlock := ddl.Contains(end, "END") && !ddl.Contains(end, "IF", "LOOP", "CASE")
	return closesBlock || ddl.Contains(head, "TYPE") && !ddl.Contains(head, "BODY", "DECLARE")
}
