package postgres

import (
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
)

// This file follows psql's variables, and the arguments of its commands.

// commandArguments are those of one command, with the known variables replaced.
type commandArguments struct {
	values []string
	// unknown is set if one depends on a variable without a known value, or on a program's output.
	unknown bool
}

func (a commandArguments) text() string { return strings.Join(a.values, " ") }

// first and last drop the semicolon that people add out of habit, as psql does.
func (a commandArguments) first() string {
	if len(a.values) == 0 {
		return ""
	}
	return strings.TrimRight(a.values[0], ";")
}

func (a commandArguments) last() string {
	return commandArguments{values: a.values[max(0, len(a.values)-1):]}.first()
}

func (a commandArguments) truth() ddl.Truth {
	if a.unknown {
		return ddl.Undecided
	}
	return truthOf(a.text())
}

// truthOf takes any unambiguous start of a word, as psql and the server do.
func truthOf(text string) ddl.Truth {
	text = strings.ToLower(text)
	switch {
	case text == "":
		return ddl.Undecided
	case text == "1", text == "on", strings.HasPrefix("true", text), strings.HasPrefix("yes", text):
		return ddl.True
	case text == "0", text == "of", text == "off", strings.HasPrefix("false", text), strings.HasPrefix("no", text):
		return ddl.False
	}
	return ddl.Undecided
}

// argumentPiece matches a quoted text, a reference to a variable, a run of blanks or any other character.
var argumentPiece = regexp.MustCompile(`'(?:[^'\\]|\\.|'')*'|"[^"]*"|` + "`[^`]*`" + `|::|:\w+|:'\w+'|:"\w+"|:\{\?\w+\}|\s+|.`)

// readArguments consumes up to the end of the line, or to the next command on it.
func readArguments(l *ddl.Lexer) commandArguments {
	const longestLine = 64 << 10
	var line []byte
	var quote byte
	for !l.AtLineEnd() {
		c := l.Byte(0)
		// A backslash inside a word is more likely part of a Windows path.
		startsWord := len(line) == 0 || line[len(line)-1] <= ' '
		if c == '\\' && quote == 0 && startsWord {
			break
		}
		if byte(c) == quote {
			quote = 0
		} else if quote == 0 && strings.IndexByte("'\"`", byte(c)) >= 0 {
			quote = byte(c)
		}
		if len(line) < longestLine {
			line = append(line, byte(c))
		}
		l.Advance(1)
	}
	return parseArguments(l.Client(), string(line))
}

func parseArguments(c *ddl.Client, line string) commandArguments {
	const longestValue = 1 << 20
	var given commandArguments
	var value strings.Builder
	started := false
	for _, piece := range argumentPiece.FindAllString(line+" ", -1) {
		if strings.TrimSpace(piece) != "" {
			text, known := expandPiece(c, piece)
			given.unknown = given.unknown || !known || value.Len() > longestValue
			if value.Len() <= longestValue {
				value.WriteString(text)
			}
			started = true
		} else if started {
			given.values = append(given.values, value.String())
			value.Reset()
			started = false
		}
	}
	return given
}

var unquoteArgument = strings.NewReplacer(`''`, `'`, `\'`, `'`, `\\`, `\`, `\n`, "\n", `\t`, "\t")

// expandPiece leaves a piece as it is if its value is not known.
func expandPiece(c *ddl.Client, piece string) (text string, known bool) {
	switch {
	case len(piece) == 1, piece == "::":
		return piece, true
	case piece[0] == '\'':
		return unquoteArgument.Replace(piece[1 : len(piece)-1]), true
	case piece[0] == '`':
		return piece, false
	case piece[0] != ':':
		return piece, true
	}

	// A variable that the script has not set may have been given on the command line.
	value, known := c.Variable(strings.Trim(piece, `:'"{?}`))
	switch {
	case !known:
		return piece, false
	case piece[1] == '{':
		return "TRUE", true
	}
	return quotedLike(piece[1], value), true
}

// quotedLike quotes a value if the reference to its variable starts with a quote.
func quotedLike(start byte, value string) string {
	if start != '\'' && start != '"' {
		return value
	}
	quote := string(start)
	return quote + strings.ReplaceAll(value, quote, quote+quote) + quote
}

func setVariable(given commandArguments) ddl.Command {
	if len(given.values) == 0 {
		return ddl.Command{}
	}
	set := ddl.Assignment{Name: given.values[0], Value: strings.Join(given.values[1:], ""), Unknown: given.unknown}
	command := ddl.Command{Variables: []ddl.Assignment{set}}
	if set.Name == "AUTOCOMMIT" {
		command.Action = ddl.CommitEach
		if truthOf(set.Value) == ddl.False {
			command.Action = ddl.CommitByHand
		}
	}
	return command
}

func forgetVariable(name string) ddl.Command {
	return ddl.Command{Variables: []ddl.Assignment{{Name: name, Unknown: true}}}
}

// psqlVariable recognises :name, :'name' and :"name".
func psqlVariable(c *ddl.Client, tokens []ddl.Token) (ddl.Reference, bool) {
	if len(tokens) < 2 || !tokens[0].Is(":") || tokens[1].Spaced {
		return ddl.Reference{}, false
	}
	name := tokens[1]
	if name.Kind == ddl.Symbol || name.Kind == ddl.Number {
		return ddl.Reference{}, false
	}

	reference := ddl.Reference{Name: strings.Trim(name.Raw, `'"`), Tokens: 2}
	value, known := c.Variable(reference.Name)
	reference.Text = quotedLike(name.Raw[0], value)
	reference.Known = known
	return reference, true
}
