package ddl

import (
	"errors"
	"fmt"
	"strings"
)

// Command is what a command to the client asks for. The zero value has no bearing.
type Command struct {
	Action Action
	// Name is the file, folder or database of the action.
	Name string
	// Beside looks for the file beside the script that names it, before the working folder.
	Beside bool
	// Schema takes the new objects after Connect, unless KeepsSchema is set.
	Schema      string
	KeepsSchema bool
	// Condition is that of If or ElseIf.
	Condition Truth

	// Statement is SQL to run.
	Statement string
	// Variables are set before the action.
	Variables []Assignment
	// Err is why the command cannot be followed.
	Err error
}

// Action is what a [Command] does.
type Action uint8

// The actions of commands.
const (
	NoAction Action = iota
	RunFile
	// WriteFile sends output to a file.
	WriteFile
	ChangeFolder
	// Connect starts a new session, in the same database if it names none.
	Connect
	// CommitByHand and CommitEach say whether a statement outside a transaction begins one.
	CommitByHand
	CommitEach
	// Discard forgets the statement that has been started.
	Discard
	// Leave ends the current file, and Exit also those that include it.
	Leave
	Exit
	If
	// ElseIf with a true condition is else.
	ElseIf
	EndIf
)

// Assignment gives one of the client's variables a value, or makes its value unknown.
type Assignment struct {
	Name    string
	Value   string
	Unknown bool
}

// Unfollowed is a command whose effect cannot be known.
func Unfollowed(name string) Command {
	return Command{Err: fmt.Errorf("the client's command %.24s may run DDL that is not in the script; "+
		"comment it out, or read the database live", name)}
}

// UnknownCommand is a command that is on none of the client's lists. Its text may be a password, and is not repeated.
func UnknownCommand() Command {
	return Command{Err: errors.New("this is not a command of the client that driftcheck knows; correct it or comment it out")}
}

// Ending says whether a statement has ended, and how.
type Ending uint8

// The answers of a terminator's hook.
const (
	NotEnded Ending = iota
	Ended
	// EndedToRunResult ends a query whose result the client runs as statements.
	EndedToRunResult
	// EndedToSetVariables ends a query whose columns the client stores in variables of their names.
	EndedToSetVariables
	// EndedUnsent ends a statement that is not run.
	EndedUnsent
)

// commonCommand consumes exit, quit or a line that starts with a backslash, as most clients take them.
func commonCommand(l *Lexer) (Command, bool) {
	if word := l.Word(0); (word == "EXIT" || word == "QUIT") && l.EndsCommand(len(word)) {
		l.Advance(len(word))
		return Command{Action: Leave}, true
	}
	if l.Byte(0) != '\\' {
		return Command{}, false
	}
	switch name, arguments, _ := strings.Cut(l.RestOfLine(), " "); name {
	case `\i`, `\.`:
		return Include(arguments), true
	case `\q`:
		return Command{Action: Leave}, true
	case `\u`:
		return Command{Statement: "USE " + strings.TrimSuffix(arguments, ";")}, true
	case `\!`:
		return Shell(arguments), true
	case `\l`, `\s`, `\W`, `\w`: // these only print
		return Command{}, true
	}
	return UnknownCommand(), true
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
	return Command{Action: RunFile, Name: file}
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
