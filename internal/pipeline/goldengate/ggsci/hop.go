package ggsci

import (
	"fmt"
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

// hop is a trail between its writer and one reader, whose positions are both known.
type hop struct {
	writer, reader *Process
	path           string
	written, read  Position
}

// hopInto pairs a reader with its writer, or else says what keeps their positions from being compared.
func (c *Chain) hopInto(reader *Process) (hop, *schema.Caveat) {
	unknown := func(what, why string) (hop, *schema.Caveat) {
		return hop{}, &schema.Caveat{What: what, Why: why}
	}

	if reader.Reads == nil || !reader.Reads.Position.known() {
		return unknown("where "+reader.Title()+" reads", "give INFO for that group")
	}
	writer, trail := c.Writer(reader)
	if writer == nil && reader.InMicroservices {
		return unknown("who writes the trail of "+reader.Title(), "give the checkpoints of the Extract or distribution path that does")
	}
	if writer == nil {
		return unknown("who writes the trail of "+reader.Title(), "give SHOWCH or DETAIL for the one Extract or pump that does")
	}
	if reader.repositioned {
		return unknown("where "+reader.Title()+" reads since it was altered", "give INFO for that group again")
	}

	// A reader that is behind a stale position is behind the true one too.
	order := reader.Reads.Position.compare(trail.Position)
	followedRollover := writer.rolledSinceReply && order > 0
	reachedStalePosition := writer.movedSinceWrites && order >= 0
	if followedRollover || reachedStalePosition {
		return unknown("where "+writer.Title()+" writes now", "it has moved since its trails were shown; give SHOWCH or DETAIL again")
	}

	return hop{
		writer:  writer,
		reader:  reader,
		path:    trail.Path,
		written: trail.Position,
		read:    reader.Reads.Position,
	}, nil
}

func (h hop) isDrained() bool {
	return h.read.compare(h.written) == 0 && !h.writer.rolledSinceReply
}

// faults says why a hop is not drained. It gives at least one.
func (h hop) faults(maxLag time.Duration, unnamedRollover bool) []Fault {
	if h.read.compare(h.written) > 0 {
		return []Fault{h.readerAheadFault()}
	}

	inOlderFile := *h.read.Sequence < *h.written.Sequence || h.writer.rolledSinceReply
	switch {
	case inOlderFile && h.writer.rolledOver:
		return []Fault{h.rolloverFault()}
	case inOlderFile && (unnamedRollover || h.suggestsRollover(maxLag)):
		return []Fault{h.unreadRecordsFault(), h.rolloverFault()}
	default:
		return []Fault{h.unreadRecordsFault()}
	}
}

// suggestsRollover reports the signs of an ETROLLOVER that no transcript shows.
func (h hop) suggestsRollover(maxLag time.Duration) bool {
	// Nothing else leaves a writer at RBA 0.
	if *h.written.RBA == 0 {
		return true
	}

	// A reader that waits at the end of a file shows no lag, however far its writer has gone.
	writtenAt := h.written.Time
	if writtenAt.IsZero() && len(h.writer.Threads) > 0 {
		writtenAt = h.writer.Threads[0].Current.Time
	}
	showsNoLag := h.reader.Status == Running && h.reader.Lag != nil && *h.reader.Lag == 0
	isFarBehind := !h.read.Time.IsZero() && writtenAt.Sub(h.read.Time) > maxLag
	return showsNoLag && isFarBehind
}

// positions is the sentence that starts the reason of each fault.
func (h hop) positions() string {
	return fmt.Sprintf("%s is at %s of %s, and %s has written up to %s.",
		h.reader.Title(), h.read, h.path, h.writer.Title(), h.written)
}

func (h hop) readerAheadFault() Fault {
	// A writer that runs may just have moved on between the two commands.
	withinNextFile := *h.read.Sequence-*h.written.Sequence <= 1
	mayBeShownLater := h.read.Time.IsZero() || h.written.Time.IsZero() || h.read.Time.After(h.written.Time)
	return Fault{
		Kind:     Broken,
		Variant:  readerAhead,
		Silent:   true,
		Doubtful: h.writer.Status == Running && withinNextFile && mayBeShownLater,
		Fact:     h.path,
		Reason:   h.positions() + " It is ahead of its writer, and skips what is written up to its position",
		Advice: "take both positions again, the reader's first; if it is still ahead, " +
			"find the last record that it applied with logdump, and ALTER it to there",
	}
}

func (h hop) unreadRecordsFault() Fault {
	return Fault{
		Kind:     NotDrained,
		Variant:  unreadRecords,
		Fact:     h.path,
		Reason:   h.positions() + " A change made now meets the records in between",
		Commands: []string{statusCommand(h.reader)},
	}
}

func (h hop) rolloverFault() Fault {
	rollover := "The writer may have been rolled over."
	if h.writer.rolledOver {
		rollover = "The writer was rolled over."
	}
	return Fault{
		Kind:     Broken,
		Variant:  leftBehindByRollover,
		Silent:   true,
		Doubtful: !h.writer.rolledOver,
		Fact:     h.path,
		Reason: h.positions() + " " + rollover +
			" A reader does not follow an ETROLLOVER by itself, so it waits in the old file with no lag",
		Advice: fmt.Sprintf("if %s says At EOF: stop it, run ALTER %s, EXTSEQNO %d, EXTRBA 0, and start it",
			statusCommand(h.reader), h.reader.Operand(), *h.read.Sequence+1),
	}
}
