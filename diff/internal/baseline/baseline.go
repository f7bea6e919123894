// Package baseline reads and rewrites the file of accepted findings.
//
// People add comments and keys of their own to the file, and an update must keep them. So the file
// is read twice. The TOML decoder checks it and gives the values. Then the text is cut into the
// head and a piece for each entry, and [File.String] joins the pieces again. An entry's text is
// written anew only by [Entry.Set], which replaces the facts and carries all else over.
package baseline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/driftcheck/driftcheck/internal/file/tomlfile"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

// formatVersion is the newest format that is read.
const formatVersion = 1

const newHead = `# Findings that driftcheck accepts. --update-baseline keeps what you add: comments, and in each entry
# reason = "...", ticket = "..." and expires = 2027-03-31.
# An entry without a fingerprint accepts a whole cause: a rule, and globs for table, column, source and target.
format_version = 1`

// entryTable is the name in each entry's header.
const entryTable = "accept"

// File is a baseline.
type File struct {
	Name    string
	Entries []*Entry
	// head is all that comes before the entries.
	head string
}

// Parse reads a baseline. An empty text is an empty one.
func Parse(name, text string) (*File, error) {
	var decoded struct {
		FormatVersion int      `toml:"format_version"`
		Accept        []*Entry `toml:"accept"`
	}
	meta, err := tomlfile.Decode(name, text, &decoded)
	// A newer format explains any other fault, so the version is judged first.
	if decoded.FormatVersion > formatVersion {
		return nil, fmt.Errorf("%s: baseline format version %d is newer than this release reads (%d); upgrade driftcheck",
			name, decoded.FormatVersion, formatVersion)
	}
	if err != nil {
		return nil, err
	}
	if err := checkKeys(meta); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}

	file := &File{Name: name, Entries: decoded.Accept}
	if err := file.divide(text); err != nil {
		return nil, err
	}
	for _, entry := range file.Entries {
		if entry.Rule == "" {
			return nil, fmt.Errorf("%s:%d: the entry names no rule", name, entry.Line)
		}
	}
	return file, nil
}

func checkKeys(meta toml.MetaData) error {
	// The decoder ignores case, and would merge or replace entries.
	for _, key := range meta.Keys() {
		if key[0] != strings.ToLower(key[0]) {
			return fmt.Errorf("write %s in lower case", key[0])
		}
	}

	// People may add keys to an entry, but a misspelt one would widen it or keep it from expiring.
	known := append([]string{entryTable, "reason", "ticket", "expires"}, factKeys...)
	for _, key := range meta.Undecoded() {
		hint := suggest.Hint(key[len(key)-1], known)
		isDirectlyInEntry := len(key) == 2
		if key[0] != entryTable || isDirectlyInEntry && hint != "" {
			return fmt.Errorf("unknown key %s%s", key, hint)
		}
	}
	return nil
}

// divide gives each entry its text and line. The comments right above a header go with it.
func (f *File) divide(text string) error {
	statements := splitStatements(text)
	var headers []int
	for i, statement := range statements {
		if statement.kind == entryHeader {
			headers = append(headers, i)
		}
	}
	// TOML also allows accept = [{...}], which has no piece of text for each entry.
	if len(headers) != len(f.Entries) {
		return fmt.Errorf("%s: start each entry with [[accept]] on a line of its own", f.Name)
	}

	end := len(text)
	for i, header := range slices.Backward(headers) {
		first := header
		for first > 0 && statements[first-1].kind == commentLine {
			first--
		}
		start := statements[first].offset
		f.Entries[i].text = text[start:end]
		f.Entries[i].Line = statements[header].line
		end = start
	}
	f.head = text[:end]
	return nil
}

// String is the file, with its entries sorted.
func (f *File) String() string {
	pieces := []string{cmp.Or(strings.TrimSpace(f.head), newHead)}
	for _, entry := range slices.SortedStableFunc(slices.Values(f.Entries), compareEntries) {
		pieces = append(pieces, strings.TrimSpace(entry.text))
	}
	return strings.Join(pieces, "\n\n") + "\n"
}

// compareEntries puts the causes before the single findings, and each in the order of their tables.
func compareEntries(a, b *Entry) int {
	switch {
	case a.isCause() && !b.isCause():
		return -1
	case b.isCause() && !a.isCause():
		return 1
	}
	return slices.Compare(a.sortKey(), b.sortKey())
}
