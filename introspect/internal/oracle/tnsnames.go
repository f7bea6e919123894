package oracle

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
)

var (
	tnsComment = regexp.MustCompile(`#.*`)
	tnsInclude = regexp.MustCompile(`(?im)^\s*IFILE\s*=\s*(.+?)\s*$`)
	tnsBlanks  = regexp.MustCompile(`\s*([()=])\s*`)
)

// lookUpAlias returns an alias's descriptor from a tnsnames.ora, or "". go-ora cannot read the file itself.
func lookUpAlias(path, alias string, depth int) string {
	text, err := textfile.Read(textfile.Disk{}, path)
	if err != nil || depth > 3 {
		return ""
	}
	text = tnsComment.ReplaceAllString(text, "")
	entries := tnsBlanks.ReplaceAllString(tnsInclude.ReplaceAllString(text, ""), "$1")
	nameStart, open, level, inDomain := 0, 0, 0, ""
	for i, c := range entries {
		if c == '(' {
			if level++; level == 1 {
				open = i
			}
		} else if c == ')' {
			if level--; level > 0 {
				continue
			}
			names := strings.FieldsFunc(entries[nameStart:max(open, nameStart)], func(r rune) bool { return r == ',' || r == '=' || r <= ' ' })
			for _, name := range names {
				// An alias may be written with its default domain, as in PROD.WORLD, but the exact name wins.
				if short, _, _ := strings.Cut(name, "."); strings.EqualFold(name, alias) {
					return entries[open : i+1]
				} else if strings.EqualFold(short, alias) && inDomain == "" {
					inDomain = entries[open : i+1]
				}
			}
			nameStart, level = i+1, 0
		}
	}
	for _, include := range tnsInclude.FindAllStringSubmatch(text, -1) {
		other := strings.Trim(include[1], `"`)
		if !filepath.IsAbs(other) {
			other = filepath.Join(filepath.Dir(path), other)
		}
		if found := lookUpAlias(other, alias, depth+1); found != "" {
			return found
		}
	}
	return inDomain
}
