package proposal

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/schema"
)

// Statement is a statement that was understood.
type Statement struct {
	change.Statement
	// Verb is its first word, in upper case.
	Verb string
	// Manual is set when Text cannot be run as it stands.
	Manual bool
	// Unlogged is set when the script has switched its session's logging off.
	Unlogged bool
	// Writes names the tables whose rows it inserts or updates, and Form is the same for two such statements that are alike.
	Writes []schema.Name
	Form   string
	// Unbounded names the partitions of a request that were given no bounds.
	Unbounded []string

	// mayOutlast is set when it may do more than its verb says, as SET GLOBAL and SELECT INTO do.
	mayOutlast bool
}

func newStatement(parsed change.Statement, tokens []ddl.Token) *Statement {
	// Code with semicolons of its own needs its client's terminator, and COPY needs its data.
	hasSemicolon := slices.ContainsFunc(tokens, func(token ddl.Token) bool { return token.Is(";") })
	statement := &Statement{
		Statement:  parsed,
		Verb:       tokens[0].Text,
		Manual:     hasSemicolon || tokens[0].Is("COPY"),
		mayOutlast: slices.ContainsFunc(tokens, mayOutlastSession),
	}
	statement.hideSecrets()
	return statement
}

// IsDDL reports whether the statement defines something.
func (s *Statement) IsDDL() bool {
	switch s.Verb {
	case "CREATE", "ALTER", "DROP":
		return true
	}
	return len(s.Changes) > 0
}

// ChangesRows reports whether the statement writes rows, or runs code that may.
func (s *Statement) ChangesRows() bool {
	switch s.Verb {
	case "INSERT", "UPDATE", "DELETE", "MERGE", "REPLACE", "LOAD", "COPY", "WITH", "CALL", "DO", "DECLARE":
		return !s.IsDDL()
	case "BEGIN":
		return s.Manual // a block of code, and not the start of a transaction
	}
	return false
}

// OnlySession reports whether nothing of the statement outlasts its session.
func (s *Statement) OnlySession() bool {
	switch s.Verb {
	case "USE", "SET", "BEGIN", "START", "COMMIT", "END", "LOCK", "UNLOCK", "SELECT":
		return !s.mayOutlast && !s.IsDDL() && !s.ChangesRows()
	}
	return false
}

// BeginsTransaction reports whether the statement opens one.
func (s *Statement) BeginsTransaction() bool {
	return s.OnlySession() && (s.Verb == "BEGIN" || s.Verb == "START")
}

// EndsTransaction reports whether the statement commits.
func (s *Statement) EndsTransaction() bool {
	return s.Verb == "COMMIT" || s.Verb == "END"
}

// TidiesSession reports whether the statement only ends what one before it began.
func (s *Statement) TidiesSession() bool {
	return s.EndsTransaction() || s.Verb == "UNLOCK" || s.Verb == "DEALLOCATE" || s.Verb == "RESET"
}

// PreparesSession reports whether the statement is of use only to the one after it, in the same session.
func (s *Statement) PreparesSession() bool {
	setsVariable := s.Verb == "SET" && strings.HasPrefix(strings.TrimSpace(s.Text[len("SET"):]), "@")
	return !s.TidiesSession() && (s.OnlySession() || setsVariable || s.Verb == "PREPARE")
}

// mayOutlastSession reports whether a token may call a function, or has a keyword that reaches past
// the session. The words inside quotes count too, since they can be a setting's name or a statement to prepare.
func mayOutlastSession(token ddl.Token) bool {
	if strings.Contains(token.Text, "(") {
		return true
	}
	for word := range strings.FieldsFuncSeq(strings.ToUpper(token.Text), separatesWords) {
		switch word {
		case "GLOBAL", "PASSWORD", "ROLE", "INTO":
			return true
		}
		if strings.HasPrefix(word, "PERSIST") { // also PERSIST_ONLY
			return true
		}
	}
	return false
}

func separatesWords(r rune) bool {
	return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// loggingSetting finds MySQL's sql_log_bin = value, and says whether that switches logging off.
func loggingSetting(syntax *ddl.Syntax, tokens []ddl.Token) (off, found bool) {
	for i, token := range tokens {
		// A string may be a statement that is about to be prepared.
		if token.Kind == ddl.String {
			if off, found := loggingSetting(syntax, ddl.Tokenize(syntax, token.Text)); found {
				return off, true
			}
		}

		if !token.Is("SQL_LOG_BIN") || i+2 >= len(tokens) {
			continue
		}
		if operator := tokens[i+1]; operator.Is("=") || operator.Is(":=") {
			setting := strings.ToUpper(tokens[i+2].Text)
			return strings.HasPrefix(setting, "0") || setting == "OFF" || setting == "FALSE", true
		}
	}
	return false, false
}

// hintsAtSecret looks at the text and not at tokens, since the hint may be any part of a name or a string.
var hintsAtSecret = regexp.MustCompile(`(?i)passw|pwd|secret|credential|token|\bidentified\b|\bconnection\b`)

// hideSecrets withholds a statement that may hold a password, or just the passwords in its URLs.
// DDL for a table is never withheld, since a column may well be called password.
func (s *Statement) hideSecrets() {
	if !s.definesTables() && hintsAtSecret.MatchString(s.Text) {
		s.Text = fmt.Sprintf("%s ... (as at %s; not shown, since it may hold a password)", s.Verb, s.Location)
		s.Actions = ""
		s.Manual = true
		s.mayOutlast = true
		return
	}
	if hidden := secret.HideInURLs(s.Text); hidden != s.Text {
		s.Text = hidden
		s.Actions = secret.HideInURLs(s.Actions)
		s.Manual = true
	}
}

func (s *Statement) definesTables() bool {
	return slices.ContainsFunc(s.Changes, func(made change.Change) bool {
		_, onlyDeclares := made.Op.(change.Declare)
		return !onlyDeclares
	})
}
