package ggsci

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Position is a place in redo or in a trail.
type Position struct {
	// Sequence is the number of a file, and RBA a byte in it. Each is nil until it is shown.
	Sequence, RBA *int64
	SCN           uint64
	Time          time.Time
}

func (p Position) known() bool {
	return p.Sequence != nil && p.RBA != nil
}

// isZero reports the zeros of a process that has not read yet.
func (p Position) isZero() bool {
	return p.known() && *p.Sequence == 0 && *p.RBA == 0
}

// compare orders two known positions.
func (p Position) compare(other Position) int {
	if *p.Sequence != *other.Sequence {
		return cmp.Compare(*p.Sequence, *other.Sequence)
	}
	return cmp.Compare(*p.RBA, *other.RBA)
}

// equal falls back on the SCN, which is all that an integrated Extract shows.
func (p Position) equal(other Position) bool {
	if p.known() && other.known() {
		return p.compare(other) == 0
	}
	return p.SCN == other.SCN
}

func (p Position) String() string {
	switch {
	case p.known():
		return fmt.Sprintf("seqno %d, RBA %d", *p.Sequence, *p.RBA)
	case p.SCN > 0:
		return fmt.Sprint("SCN ", p.SCN)
	default:
		return "an unknown position"
	}
}

// Trail is a trail, and a place in it.
type Trail struct {
	Path     string
	Position Position
	// kind is empty in old output.
	kind      trailKind
	megabytes string
}

// trailKind is the keyword that adds a trail.
type trailKind string

const (
	localTrail  trailKind = "EXTTRAIL"
	remoteTrail trailKind = "RMTTRAIL"
)

// A trail's files are named by two characters and a number, which has six digits, or nine from release 12.2 on.
const (
	trailNameLength = 2
	oldNumberLength = 6
	newNumberLength = 9
)

func (t Trail) String() string {
	return strings.TrimSpace(t.Path + " " + t.Position.String())
}

// name is the last part of the path, on any operating system.
func (t Trail) name() string {
	return path.Base(t.slashedPath())
}

func (t Trail) folder() string {
	return path.Base(path.Dir(t.slashedPath()))
}

func (t Trail) slashedPath() string {
	return strings.ReplaceAll(t.Path, `\`, "/")
}

// isComplete reports whether a transcript showed enough of the trail to add it again.
func (t Trail) isComplete() bool {
	return t.Position.known() && len(t.name()) >= trailNameLength
}

var trailFileNumber = regexp.MustCompile(`^.*?(\d{9}|\d{6})$`)

// parseTrailFile splits a file's name into its trail and its sequence number.
func parseTrailFile(file string) Trail {
	trail := Trail{Path: file}
	name := trail.name()
	match := trailFileNumber.FindStringSubmatch(name)
	if match == nil {
		return trail
	}

	// A trail's own name can end in a digit, so its usual length is tried first.
	digits := name[trailNameLength:]
	if len(digits) != oldNumberLength && len(digits) != newNumberLength {
		digits = match[1]
	}
	trail.Path = strings.TrimSuffix(file, digits)
	trail.Position.Sequence = parseNumber(digits)
	return trail
}

// parseNumber returns nil for what is no number.
func parseNumber(text string) *int64 {
	number, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return nil
	}
	return &number
}
