package ddl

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
	undoScript = regexp.MustCompile(`(?i)^U\d[\d._]*__|(^|[._-])(down|undo|rollback)\.\w+$`)
	// repeatable scripts run after all versioned ones.
	repeatable = regexp.MustCompile(`^R__`)
	nameRuns   = regexp.MustCompile(`\d+|\D+`)
)

// IsScript says whether a file of this name is read when its folder is.
func IsScript(name string) bool {
	return scriptName.MatchString(name) && name[0] != '.' && !undoScript.MatchString(name)
}

// Scripts lists the DDL files in a folder and below it in the order in which
// they run: V2 before V10. Hidden files and undo scripts are left out.
func Scripts(files fs.FS, folder string) (names []string, err error) {
	err = fs.WalkDir(files, folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != folder && strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case !entry.IsDir() && IsScript(entry.Name()):
			names = append(names, name)
		}
		return nil
	})
	if err == nil && len(names) == 0 {
		err = fmt.Errorf("%s holds no .sql or .ddl file", folder)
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
	key := nameRuns.ReplaceAllStringFunc(strings.ToLower(strings.TrimSuffix(name, path.Ext(name))), func(run string) string {
		if run[0] >= '0' && run[0] <= '9' {
			return fmt.Sprintf("%030s", run)
		}
		return strings.Replace(run, "__", "\x01", 1)
	})
	if repeatable.MatchString(path.Base(name)) {
		return "\xff" + key
	}
	return key
}
