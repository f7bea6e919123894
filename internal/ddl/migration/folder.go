// Package migration knows the conventions of migration tools: which files of a
// folder run, in what order, and which parts of them are the way back.
package migration

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	scriptName = regexp.MustCompile(`(?i)\.(sql|ddl|tab|pgsql|psql|trg)$`)
	// undoScript matches how Flyway, golang-migrate, Diesel and others name the way back.
	undoScript  = regexp.MustCompile(`(?i)^U\d[\d._]*__|(^|[._-])(down|undo|rollback)\.\w+$`)
	digitsOrNot = regexp.MustCompile(`\d+|\D+`)
)

// repeatablePrefix marks the Flyway scripts that run after all versioned ones.
const repeatablePrefix = "R__"

// IsScript says whether a file of this name is read when its folder is.
func IsScript(name string) bool {
	return scriptName.MatchString(name) && !isHidden(name) && !undoScript.MatchString(name)
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

// Scripts lists the DDL files in a folder and below it in the order in which
// they run: V2 before V10. Hidden files and undo scripts are left out.
func Scripts(files fs.FS, folder string) ([]string, error) {
	var names []string
	err := fs.WalkDir(files, folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != folder && isHidden(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && IsScript(entry.Name()):
			names = append(names, name)
		}
		return nil
	})
	if err == nil && len(names) == 0 {
		return nil, fmt.Errorf("%s holds no .sql or .ddl file", folder)
	}

	keys := make(map[string]string, len(names))
	for _, name := range names {
		keys[name] = sortKey(name)
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(keys[a], keys[b]) })
	return names, err
}

// sortKey pads numbers, and puts V1__x before V1.1__x and V1_1__x.
func sortKey(name string) string {
	const sortsFirst, sortsLast = "\x01", "\xff"

	stem := strings.ToLower(strings.TrimSuffix(name, path.Ext(name)))
	key := digitsOrNot.ReplaceAllStringFunc(stem, func(run string) string {
		if run[0] >= '0' && run[0] <= '9' {
			return fmt.Sprintf("%030s", run)
		}
		return strings.Replace(run, "__", sortsFirst, 1)
	})
	if strings.HasPrefix(path.Base(name), repeatablePrefix) {
		return sortsLast + key
	}
	return key
}
