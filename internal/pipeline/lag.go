package pipeline

import (
	"fmt"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/text/amount"
)

// Lag is how far a running process is behind. What is not known is nil.
type Lag struct {
	// Object names the process, as in "subscription sales".
	Object  string
	Seconds *int64
	Bytes   *int64
	// MuchLog is the most bytes that it may be behind if the time is not known, or 0.
	MuchLog int64
	// DelaySeconds is how far it stays behind on purpose.
	DelaySeconds int64
}

// Judge returns the problem of a process that is too far behind, if it is. At a cutover, anything is too far.
func (l Lag) Judge(wishes Wishes) []Problem {
	behind := l.describe()
	if behind == "" {
		return nil
	}
	problem := Problem{Kind: Lags, Object: l.Object}
	switch {
	case wishes.Cutover:
		problem.Variant = "not-caught-up"
		problem.Source = "not caught up"
		problem.Message = fmt.Sprintf("%s is %s behind. If the target takes over now, it lacks those changes.",
			Sentence(l.Object), behind)
		problem.Fix = Tell("stop the writes on the source, wait for %s to catch up, and check again", l.Object)
	case l.isPast(wishes.MaxLag):
		problem.Variant = "lag"
		problem.Source = "behind"
		problem.Doubtful = true
		problem.Slows = true
		problem.Message = fmt.Sprintf("%s is %s behind.", Sentence(l.Object), behind)
		problem.Fix = Tell("look on the target for a lock that %s waits for, or for a table without a key", l.Object)
	default:
		return nil
	}
	return []Problem{problem}
}

// describe returns "" for a process that has all that the source had written.
func (l Lag) describe() string {
	if l.Bytes != nil && *l.Bytes == 0 {
		return ""
	}
	var parts []string
	if l.Seconds != nil && *l.Seconds > 0 {
		parts = append(parts, amount.Seconds(*l.Seconds))
	}
	if l.Bytes != nil {
		parts = append(parts, amount.Bytes(*l.Bytes)+" of log")
	}
	return strings.Join(parts, " and ")
}

func (l Lag) isPast(limit time.Duration) bool {
	if l.Seconds != nil {
		return time.Duration(*l.Seconds-l.DelaySeconds)*time.Second > limit
	}
	return l.MuchLog > 0 && *l.Bytes > l.MuchLog
}

// Sentence starts a text, whose first letter is ASCII, with a capital.
func Sentence(text string) string {
	return strings.ToUpper(text[:1]) + text[1:]
}

// NotFed is the problem of a target whose own replication does not read from the source. The message says what it does instead.
// One that reads from nowhere may be about to be set up, so that is only a warning.
func NotFed(readsElsewhere bool, wishes Wishes, message, advice string) Problem {
	return Problem{
		Kind:     IsDown,
		Variant:  "not-fed",
		Doubtful: !readsElsewhere && !wishes.Cutover,
		Stops:    true,
		Object:   "replication",
		Target:   "not from the source",
		Message:  message,
		Fix:      Tell("%s", advice),
	}
}
