package ggsci

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/value"
)

// Parts of the patterns for lines. Each is one group.
const (
	timestampPart = `(\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)?)`
	statusPart    = `(STARTING|RUNNING|STOPPED|ABENDED|ABEND|KILLED|STOPPING)`
)

// pattern compiles the form of a line. Lines are matched with their blanks squeezed and in any case, never by their columns.
func pattern(text string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + text)
}

var (
	timestampForm = pattern(timestampPart)
	modeForm      = pattern(`\b(PARALLEL|COORDINATED|INTEGRATED)\b`)
	spanForm      = pattern(`\b(\d+):(\d\d):(\d\d)\b|\bunknown\b`)
	scnForm       = pattern(`^(?:(\d+)\.)?(\d+)`)
)

// squeeze leaves one blank between words, and takes off the ">" with which a mail client quotes.
func squeeze(line string) string {
	return strings.TrimLeft(strings.Join(strings.Fields(line), " "), "> ")
}

func parseRole(program string) Role {
	if strings.EqualFold(program, "EXTRACT") {
		return Extract
	}
	return Replicat
}

func parseStatus(word string) string {
	status := strings.ToUpper(word)
	switch status {
	case "ABEND", "KILLED":
		return Abended
	case "DOWN":
		return Stopped
	default:
		return status
	}
}

// parseSpans reads the lag and then the time since the checkpoint, as far as a line has them. One that is "unknown" is nil.
func parseSpans(text string) []*time.Duration {
	const lagAndIdle = 2

	var spans []*time.Duration
	for _, match := range spanForm.FindAllStringSubmatch(text, lagAndIdle) {
		span, err := time.ParseDuration(match[1] + "h" + match[2] + "m" + match[3] + "s")
		if err != nil {
			spans = append(spans, nil)
		} else {
			spans = append(spans, &span)
		}
	}
	return spans
}

func parseTimestamp(text string) time.Time {
	moment, _ := value.ParseTime(timestampForm.FindString(text)) // "Not Available" is the zero time
	return moment
}

// parseSCN reads a number, or wrap.base. It returns 0 for anything else.
func parseSCN(text string) uint64 {
	const baseBits = 32

	match := scnForm.FindStringSubmatch(text)
	if match == nil {
		return 0
	}
	wrap, _ := strconv.ParseUint(match[1], 10, 32) // a plain number has none
	base, _ := strconv.ParseUint(match[2], 10, 64)
	return wrap<<baseBits + base
}
