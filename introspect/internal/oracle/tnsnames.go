package oracle

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
)

// maxIncludeDepth ends a loop of IFILE lines.
const maxIncludeDepth = 3

var (
	tnsComment = regexp.MustCompile(`#.*`)
	tnsInclude = regexp.MustCompile(`(?im)^\s*IFILE\s*=\s*(.+?)\s*$`)
	tnsBlanks  = regexp.MustCompile(`\s*([()=])\s*`)
)

// tnsEntry is one name of a descriptor.
type tnsEntry struct {
	name, descriptor string
}

// lookUpAlias returns an alias's descriptor from a tnsnames.ora, or "". go-ora cannot read the file itself.
// depth counts the includes that lead to the file.
func lookUpAlias(path, alias string, depth int) string {
	text, err := textfile.Read(textfile.Disk{}, path)
	if err != nil || depth > maxIncludeDepth {
		return ""
	}
	text = tnsComment.ReplaceAllString(textfile.PlainSpaces(text), "")

	entries := parseTNSEntries(tnsInclude.ReplaceAllString(text, ""))
	if i := slices.IndexFunc(entries, func(entry tnsEntry) bool { return strings.EqualFold(entry.name, alias) }); i >= 0 {
		return entries[i].descriptor
	}

	for _, match := range tnsInclude.FindAllStringSubmatch(text, -1) {
		included := strings.Trim(match[1], `"`)
		if !filepath.IsAbs(included) {
			included = filepath.Join(filepath.Dir(path), included)
		}
		if descriptor := lookUpAlias(included, alias, depth+1); descriptor != "" {
			return descriptor
		}
	}

	// An entry may be written with its default domain, as in PROD.WORLD.
	for _, entry := range entries {
		if short, _, _ := strings.Cut(entry.name, "."); strings.EqualFold(short, alias) {
			return entry.descriptor
		}
	}
	return ""
}

// parseTNSEntries reads entries of the form "NAME, OTHER = (...)".
func parseTNSEntries(text string) []tnsEntry {
	text = tnsBlanks.ReplaceAllString(text, "$1")
	isSeparator := func(r rune) bool { return r == ',' || r == '=' || r <= ' ' }

	var entries []tnsEntry
	var entryStart, descriptorStart, depth int
	for i, char := range text {
		switch {
		case char == '(':
			if depth == 0 {
				descriptorStart = i
			}
			depth++
		case char == ')' && depth == 0:
			entryStart = i + 1 // a stray bracket
		case char == ')':
			depth--
			if depth > 0 {
				continue
			}
			for _, name := range strings.FieldsFunc(text[entryStart:descriptorStart], isSeparator) {
				entries = append(entries, tnsEntry{name: name, descriptor: text[descriptorStart : i+1]})
			}
			entryStart = i + 1
		}
	}
	return entries
}
