package ddl

import (
	"maps"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// Client is what the engine's client remembers while it runs a script and the files that it includes.
type Client struct {
	// Engine and Version describe the server, as far as they are known.
	Engine  schema.Engine
	Version string
	// Lexicon starts as the syntax's, and follows the settings of the connection.
	Lexicon Lexicon
	// VariableMark starts a reference to a variable. It is empty while the client replaces none.
	VariableMark string
	// Unterminated is set if the latest statement ended with its file, and not with a terminator.
	Unterminated bool

	// file is the one that is being read.
	file          string
	isEndlessDump bool
	debts         []debt

	// delimiter ends a statement in place of the semicolon, unless it is empty.
	delimiter string
	// variables holds those whose value is known, and settings the same for the connection.
	variables map[string]string
	settings  map[string]string
}

// Variable returns the value of one of the client's variables, if the script has made it known.
func (c *Client) Variable(name string) (value string, known bool) {
	value, known = c.variables[name]
	return value, known
}

// ForgetVariables makes the variables unknown whose names have this prefix.
func (c *Client) ForgetVariables(prefix string) {
	maps.DeleteFunc(c.variables, func(name, _ string) bool { return strings.HasPrefix(name, prefix) })
}

// Setting returns what Remember has noted on this connection, or "".
func (c *Client) Setting(name string) string { return c.settings[name] }

// Remember notes a setting of the connection.
func (c *Client) Remember(name, value string) {
	if c.settings == nil {
		c.settings = map[string]string{}
	}
	c.settings[name] = value
}

func (c *Client) assign(a Assignment) {
	if a.Unknown || len(a.Value) > maxVariableBytes {
		delete(c.variables, a.Name)
		return
	}
	if c.variables == nil {
		c.variables = map[string]string{}
	}
	c.variables[a.Name] = a.Value
}

func newClient(syntax *Syntax) *Client {
	return &Client{Lexicon: syntax.Lexicon, VariableMark: syntax.Scripting.VariableMark}
}
