package report

import (
	"bufio"
	"encoding/json"
	"io"

	"github.com/driftcheck/driftcheck/diff"
)

const fleetFormatVersion = 1

// fleetDocument is the JSON of several pairs.
type fleetDocument struct {
	FormatVersion int            `json:"format_version"`
	Summary       fleetSummary   `json:"summary"`
	Pairs         []*diff.Report `json:"pairs"`
}

func writeJSON(w *bufio.Writer, r *diff.Report, _ Options) error {
	return newJSONEncoder(w).Encode(r)
}

func writeFleetJSON(w *bufio.Writer, pairs []*diff.Report, _ Options) error {
	return newJSONEncoder(w).Encode(fleetDocument{
		FormatVersion: fleetFormatVersion,
		Summary:       summarizeFleet(pairs),
		Pairs:         pairs,
	})
}

// newJSONEncoder indents, and leaves the < and > of SQL readable.
func newJSONEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder
}
