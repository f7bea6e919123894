package proposal

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
)

// isNew reports whether a file of a folder is a part of the change. A migration that has been edited is an error,
// since nothing tells whether the source has had the edit.
func (r *Reader) isNew(folder, file string) (bool, error) {
	if r.Since == "" {
		return true, nil
	}
	inFolder, err := filepath.Rel(folder, file)
	if err != nil {
		return false, err
	}
	older := filepath.ToSlash(filepath.Join(r.Since, inFolder))
	was, err := textfile.Read(r.Files, older)
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	}
	if err != nil {
		return false, err
	}
	is, err := textfile.Read(r.Files, file)
	if err != nil || r.haveSameStatements(was, is) {
		return false, err
	}

	// Flyway runs a repeatable migration again whenever it has changed.
	if strings.HasPrefix(filepath.Base(file), "R__") {
		return true, nil
	}
	return false, fmt.Errorf("%s differs from %s, and a migration that has run is not run again; put the edit into a new one",
		file, older)
}

// haveSameStatements passes over comments, blanks and line ends.
func (r *Reader) haveSameStatements(a, b string) bool {
	tokens := func(text string) []ddl.Token {
		return ddl.Tokenize(r.Dialect.Syntax, strings.ReplaceAll(text, "\r\n", "\n"))
	}
	return a == b || slices.EqualFunc(tokens(a), tokens(b), func(x, y ddl.Token) bool { return x.Raw == y.Raw })
}

// CheckSince refuses an older copy that is no folder, or a change that is none.
func CheckSince(files fs.FS, since string, change []string) error {
	for _, name := range append([]string{since}, change...) {
		if info, err := fs.Stat(files, name); err != nil || !info.IsDir() {
			return fmt.Errorf("%s is no folder; the change and its older copy have to be folders of migrations", name)
		}
	}
	if len(change) > 1 {
		return fmt.Errorf("%s can be the older copy of only one folder", since)
	}
	return nil
}
