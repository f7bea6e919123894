package oracle

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
)

// This file follows the substitution variables of SQL*Plus, whose names it keeps in upper case.

const defaultDefineMark = "&"

var (
	// scriptArgument matches a quoted text or a word.
	scriptArgument = regexp.MustCompile(`"[^"]*"|'[^']*'|\S+`)
	// inOracleHome matches the path of one of Oracle's own scripts, which maintain the dictionary.
	inOracleHome = regexp.MustCompile(`^(\?|(\$\{?|%)ORACLE_HOME[}%]?[/\\](?i:rdbms|sqlplus))`)
	// variableName matches what follows the mark. A full stop ends the name, and goes with it.
	variableName = regexp.MustCompile(`^(\w+)\.?`)
)

// startScript runs a file, whose arguments become the variables 1, 2 and so on.
func startScript(c *ddl.Client, line string) ddl.Command {
	command := ddl.Command{Action: ddl.RunFile}
	line = strings.TrimSuffix(expand(c, line), ";")
	for i, argument := range scriptArgument.FindAllString(line, -1) {
		if i == 0 {
			command.Name = strings.TrimSuffix(unquoteArgument(argument), ";")
		} else {
			command.Variables = append(command.Variables, assignment(strconv.Itoa(i), argument))
		}
	}

	if inOracleHome.MatchString(command.Name) {
		return ddl.Command{}
	}
	return command
}

func unquoteArgument(argument string) string {
	if last := len(argument) - 1; last > 0 && argument[0] == argument[last] && strings.ContainsAny(argument[:1], `'"`) {
		return argument[1:last]
	}
	return argument
}

// assignment takes a value in which the known variables have been replaced.
func assignment(name, value string) ddl.Assignment {
	value = unquoteArgument(value)
	return ddl.Assignment{Name: name, Value: value, Unknown: strings.Contains(value, defaultDefineMark)}
}

func define(line string) ddl.Command {
	name, value, assigns := strings.Cut(line, "=")
	if !assigns {
		return ddl.Command{}
	}
	name = strings.ToUpper(strings.TrimSpace(name))
	return ddl.Command{Variables: []ddl.Assignment{assignment(name, scriptArgument.FindString(value))}}
}

func forget(names []string) ddl.Command {
	var command ddl.Command
	for _, name := range names {
		command.Variables = append(command.Variables, ddl.Assignment{Name: name, Unknown: true})
	}
	return command
}

// variablesOfColumn returns the variables that COLUMN has later queries fill.
func variablesOfColumn(words []string) []string {
	var names []string
	for i := 1; i < len(words); i++ {
		if strings.HasPrefix(words[i-1], "NEW_V") || strings.HasPrefix(words[i-1], "OLD_V") {
			names = append(names, words[i])
		}
	}
	return names
}

var defineSettings = commands("DEF[INE] SCAN")

// followDefineSetting follows SET DEFINE, which may stand among other settings.
func followDefineSetting(c *ddl.Client, words []string) {
	for i := 1; i < len(words); i++ {
		switch value := unquoteArgument(words[i]); {
		case defineSettings[words[i-1]] == "":
		case value == "OFF":
			c.VariableMark = ""
		case value == "ON":
			c.VariableMark = defaultDefineMark
		case len(value) == 1:
			c.VariableMark = value
		}
	}
}

// expand replaces the known variables in a text. SQL*Plus does that inside quotes too.
func expand(c *ddl.Client, text string) string {
	const longestResult = 1 << 20
	mark := c.VariableMark
	if mark == "" || !strings.Contains(text, mark) {
		return text
	}

	var result strings.Builder
	for result.Len() < longestResult {
		before, after, found := strings.Cut(text, mark)
		if !found {
			break
		}
		result.WriteString(before)

		name := strings.TrimPrefix(after, mark)
		written := variableName.FindString(name)
		if value, known := c.Variable(strings.ToUpper(strings.TrimSuffix(written, "."))); known {
			result.WriteString(value)
			text = name[len(written):]
		} else {
			result.WriteString(mark)
			text = after
		}
	}
	return result.String() + text
}

// substitutionVariable recognises &name and &&name. Inside quotes, one that is not known is taken for text, as in 'R&D'.
func substitutionVariable(c *ddl.Client, tokens []ddl.Token) (ddl.Reference, bool) {
	if first := tokens[0]; first.Kind == ddl.String || first.Kind == ddl.QuotedName {
		text := expand(c, first.Raw)
		replaced := text != first.Raw
		return ddl.Reference{Tokens: 1, Text: text, Known: replaced}, replaced
	}

	marks := 0
	for marks < min(len("&&"), len(tokens)) && tokens[marks].Raw == c.VariableMark {
		marks++
	}
	if marks == 0 || marks == len(tokens) || tokens[marks].Kind != ddl.Word && tokens[marks].Kind != ddl.Number {
		return ddl.Reference{}, false
	}

	// A number takes its full stop with it.
	name, hasStop := strings.CutSuffix(tokens[marks].Text, ".")
	reference := ddl.Reference{Name: name, Tokens: marks + 1}
	if rest := tokens[reference.Tokens:]; !hasStop && len(rest) > 0 && rest[0].Is(".") && !rest[0].Spaced {
		reference.Tokens++
	}
	reference.Text, reference.Known = c.Variable(name)
	return reference, true
}
