package dialect

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/driftcheck/driftcheck/internal/value"
)

// Charsets are one engine's names for character sets. Case does not matter in a name.
type Charsets struct {
	// Names has the name that the engine writes for each set that it knows.
	Names map[*value.Charset]string
	// Aliases are its further names, which are only read.
	Aliases map[string]*value.Charset
	// Unchecked names those under which a database stores any bytes that it is given.
	Unchecked []string
	// Foreign are the names of other engines, which a user may give in place of this one's.
	// They are filled in where the dialects are listed, before any name is looked up.
	Foreign []*Charsets

	indexOnce sync.Once
	index     map[string]*value.Charset // by name in lower case
}

// standardCharsets are the names that belong to no engine, and the usual meaning
// of the two that engines disagree on.
var standardCharsets = map[string]*value.Charset{
	"utf8":         value.UTF8,
	"latin1":       value.Latin1,
	"utf-8":        value.UTF8,
	"iso-8859-1":   value.Latin1,
	"windows-1252": value.Windows1252,
	"cp1252":       value.Windows1252,
	"cp932":        value.ShiftJIS,
	"cp936":        value.GBK,
}

// Name gives the engine's own name for a character set, or "".
func (c *Charsets) Name(charset *value.Charset) string { return c.Names[charset] }

// ChecksNothing reports whether a name is one of Unchecked.
func (c *Charsets) ChecksNothing(name string) bool {
	return c != nil && slices.ContainsFunc(c.Unchecked, func(unchecked string) bool { return strings.EqualFold(unchecked, name) })
}

// Find looks a name up, and returns nil for an unknown one. The engine's own
// meaning of a name comes first, then the standard one, then another engine's.
func (c *Charsets) Find(name string) *value.Charset {
	c.indexOnce.Do(c.buildIndex)
	return c.index[strings.ToLower(name)]
}

// Resolve is Find, but takes no name, or an unknown one, to be UTF-8.
func (c *Charsets) Resolve(name string) *value.Charset {
	if known := c.Find(name); known != nil {
		return known
	}
	return value.UTF8
}

// buildIndex adds the weakest meaning of a name first, for the stronger ones to replace.
func (c *Charsets) buildIndex() {
	c.index = map[string]*value.Charset{}
	for _, foreign := range c.Foreign {
		foreign.addTo(c.index)
	}
	maps.Copy(c.index, standardCharsets)
	c.addTo(c.index)
}

func (c *Charsets) addTo(index map[string]*value.Charset) {
	for charset, name := range c.Names {
		index[strings.ToLower(name)] = charset
	}
	for alias, charset := range c.Aliases {
		index[strings.ToLower(alias)] = charset
	}
}

// FindCharset looks up the name of a character set. It returns nil for an
// unknown name, and for any name where all text is Unicode.
func (d *Dialect) FindCharset(name string) *value.Charset {
	if d.Charsets == nil {
		return nil
	}
	return d.Charsets.Find(name)
}
