package migration

import (
	"regexp"
)

// goose, sql-migrate, dbmate, MyBatis, Play and tern keep the way back in the same file, under these comments.
var (
	undoStart = regexp.MustCompile(`(?i)^[-# ]+(\+goose down|\+migrate down|migrate:down|//@undo|!downs|create above / drop below)\b`)
	undoEnd   = regexp.MustCompile(`(?i)^[-# ]+(\+goose up|\+migrate up|migrate:up|!ups)\b`)
)

// StartsUndo reports whether a line is the comment above a script's way back.
func StartsUndo(line string) bool { return undoStart.MatchString(line) }

// EndsUndo reports whether a line is the comment at which the way forward resumes.
func EndsUndo(line string) bool { return undoEnd.MatchString(line) }
