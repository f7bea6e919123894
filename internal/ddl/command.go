package ddl

import (
	"strings"
)

// Command is what a command to the client asks for. The zero value has no bearing.
type Command struct {
	// Include names a file to run.
	Include string
	// Statement is SQL to run.
	Statement string
}

// Ending says whether a statement has ended, and how.
type Ending uint8

// The answers of a terminator's hook.
const (
	NotEnded Ending = iota
	Ended
	// EndedToRunResult ends a query whose result the client runs as statements.
	EndedToRunResult
)

// backslashCommand consumes a line that starts with a backslash, as most clients take it. \i runs a file.
func backslashCommand(l *Lexer) (Command, bool) {
	if l.Byte(0) != '\\' {
		return Command{}, false
	}
	if file, includes := strings.CutPrefix(l.RestOfLine(), `\i `); includes {
		return Include(file), true
	}
	return Command{}, true
}

// backslashG consumes \g or \G with the rest of its line, which ends a statement in most clients.
func backslashG(l *Lexer) Ending {
	if !l.Has(0, `\g`) {
		return NotEnded
	}
	l.RestOfLine()
	return Ended
}

// Include is the command to run the file that the first of these arguments names.
func Include(arguments string) Command {
	arguments = strings.TrimSuffix(strings.TrimSpace(arguments), ";")

	end := " "
	if strings.HasPrefix(arguments, `"`) || strings.HasPrefix(arguments, "'") {
		end = arguments[:1]
		arguments = arguments[1:]
	}
	file, _, _ := strings.Cut(arguments, end)
	return Command{Include: file}
}

var afterCreate = NewWords("TABLE INDEX UNIQUE BITMAP OR GLOBAL SEQUENCE TRIGGER")

// StartsStatement reports whether, in most engines, these two words can only begin a statement.
func StartsStatement(verb, object string) bool {
	switch verb {
	case "CREATE":
		return afterCreate[object]
	case "ALTER", "DROP":
		return object == "TABLE"
	}
	return false
}
