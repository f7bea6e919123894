package diff

import (
	"errors"
	"time"

	"github.com/driftcheck/driftcheck/diff/internal/replay"
	"github.com/driftcheck/driftcheck/schema"
)

// Restart answers whether a log can be read again from a given point.
type Restart struct {
	From string `json:"from"`
	// SafeFrom is the earliest time from which every table in scope decodes, and SafePosition the position then, if known.
	SafeFrom     time.Time `json:"safe_from"`
	SafePosition string    `json:"safe_position,omitempty"`
}

// Replay reports the tables whose log records, from a time or a log position on,
// do not decode with the history's latest definitions.
func Replay(h *schema.History, from string, options Options) (*Report, error) {
	if h == nil || h.Latest == nil || len(h.Revisions) == 0 {
		return nil, errors.New("a replay needs a history")
	}
	if err := options.validate(); err != nil {
		return nil, err
	}
	result, err := replay.Run(h, from, options.forMatch(), options.rulesOff())
	if err != nil {
		return nil, err
	}

	report := reportOf(result.Found, options)
	report.Source = describeSide(h.Latest)
	report.Restart = &Restart{From: from, SafeFrom: result.Safe.At, SafePosition: result.Safe.Position}
	return report, nil
}
