package migration

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// goose, sql-migrate, dbmate, MyBatis, Play and tern keep the way back in the same file, under these comments.
var (
	undoStart = regexp.MustCompile(`(?i)^[-#\s]+(\+(goose|migrate)\s+down|migrate:down|` +
		`//\s*@undo|!downs|create above / drop below)\b`)
	undoEnd = regexp.MustCompile(`(?i)^[-#\s]+(\+(goose|migrate)\s+up|migrate:up|!ups)\b`)
)

// StartsUndo reports whether a line is the comment above a script's way back.
func StartsUndo(line string) bool { return undoStart.MatchString(line) }

// EndsUndo reports whether a line is the comment at which the way forward resumes.
func EndsUndo(line string) bool { return undoEnd.MatchString(line) }

const undoWords = `(down|undo|rollback|revert|downgrade)`

var (
	undoFolder = regexp.MustCompile(`(?i)^` + undoWords + `s?([_-]?(scripts?|sql))?$`)
	// undoTag is how golang-migrate, diesel and Flyway name the way back.
	undoTag = regexp.MustCompile(`(?i)(^|\.)` + undoWords + `(\.|$)|^U\d[\d._]*__`)
	// undoAffix may as well be a part of the description, as in 2_add_drill_down.
	undoAffix    = regexp.MustCompile(`(?i)[._-]` + undoWords + `$|^` + undoWords + `[_-]`)
	forwardAffix = regexp.MustCompile(`(?i)[._-](up|do|apply|deploy|upgrade)$|^(up|do|apply|deploy|upgrade)[_-]`)
	// rollbackEnding is enough where a file has no version of its own.
	rollbackEnding = regexp.MustCompile(`[_-](undo|rollback)$`)
)

func (f *file) hasUndoTag() bool {
	isVersioned := flywayName.MatchString(f.stem) && !strings.EqualFold(f.stem[:1], "U")
	return !isVersioned && undoTag.MatchString(f.stem)
}

// leaveOutUndo takes out the way back. Where a name leaves doubt, there has to be a way forward that it belongs to.
func (f *folder) leaveOutUndo() {
	forward := map[string]bool{}
	for _, file := range f.files {
		if !undoAffix.MatchString(file.stem) {
			forward[path.Join(file.dir, forwardAffix.ReplaceAllString(file.stem, ""))] = true
		}
	}
	versions := map[string]int{}
	for _, file := range f.files {
		versions[path.Join(file.dir, file.number())]++
	}

	f.leaveOut("undo scripts", func(file *file) bool {
		switch {
		case file.isPlanned, file.isObject():
			return false
		case file.hasUndoTag(), slices.ContainsFunc(file.folders(), undoFolder.MatchString):
			return true
		case !undoAffix.MatchString(file.stem):
			return false
		}

		undone := path.Join(file.dir, undoAffix.ReplaceAllString(file.stem, ""))
		hasOwnVersion := file.number() != "" && versions[path.Join(file.dir, file.number())] == 1
		return forward[undone] || !hasOwnVersion && rollbackEnding.MatchString(file.stem)
	})
}
