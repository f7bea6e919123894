package mysql

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
)

// This file follows the settings that change how a script is read.

const sqlMode = "SQL_MODE"

// quotingModes make "x" a name. All but the first are sets of modes that include it.
var quotingModes = ddl.NewWords("ANSI_QUOTES ANSI DB2 MAXDB MSSQL ORACLE POSTGRESQL")

const noEscapesMode = "NO_BACKSLASH_ESCAPES"

// followSettings follows SET for sql_mode, and for the user variables in which scripts save it.
func followSettings(c *ddl.Client, statement []ddl.Token) {
	followTransaction(c, statement)
	if !statement[0].Is("SET") || len(statement) > 1 && statement[1].Is("STATEMENT") {
		return
	}

	start := 1
	depth := 0
	for i, t := range statement {
		switch {
		case t.Is("("):
			depth++
		case t.Is(")"):
			depth--
		case t.Is(",") && depth == 0:
			followAssignment(c, statement[start:i])
			start = i + 1
		}
	}
	followAssignment(c, statement[start:])
}

func followAssignment(c *ddl.Client, assignment []ddl.Token) {
	equals := ddl.IndexOf(assignment, "=", ":=")
	if equals < 1 || ddl.Contains(assignment[:equals], "GLOBAL", "PERSIST", "PERSIST_ONLY") {
		return
	}
	name := settingAt(assignment, equals-1)
	value := assignment[equals+1:]
	followSavedSettings(c, name, value, assignment[0].Line)
	if name == "" {
		return
	}

	modes := modesIn(c, value)
	c.Remember(name, strings.Join(modes, ","))
	if name == sqlMode {
		c.Lexicon.DoubleQuotedText = !slices.ContainsFunc(modes, func(mode string) bool { return quotingModes[mode] })
		c.Lexicon.EscapesInStrings = !slices.Contains(modes, noEscapesMode)
	}
}

// settingAt returns SQL_MODE or @NAME if the token at i names that, and otherwise "".
func settingAt(tokens []ddl.Token, i int) string {
	isUserVariable := i > 0 && tokens[i-1].Is("@") && (i == 1 || !tokens[i-2].Is("@"))
	switch {
	case isUserVariable:
		return "@" + strings.ToUpper(tokens[i].Text)
	case tokens[i].Is(sqlMode) && (i < 2 || !tokens[i-2].Is("GLOBAL")):
		return sqlMode
	}
	return ""
}

// modesIn returns the modes of an expression that bear on quotes. Scripts add one with CONCAT, and remove one with REPLACE.
func modesIn(c *ddl.Client, value []ddl.Token) []string {
	removes := ddl.Contains(value, "REPLACE", "LIST_DROP")
	var modes []string
	for i, t := range value {
		text := strings.ToUpper(t.Text)
		name := settingAt(value, i)
		if name != "" {
			text = c.Setting(name)
		}

		for mode := range strings.SplitSeq(text, ",") {
			switch {
			case !quotingModes[mode] && mode != noEscapesMode:
			case removes && name == "":
				modes = slices.DeleteFunc(modes, func(other string) bool { return other == mode })
			case !slices.Contains(modes, mode):
				modes = append(modes, mode)
			}
		}
	}
	return modes
}
