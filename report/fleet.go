package report

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/grid"
)

// fleetDocument is the JSON of several pairs.
type fleetDocument struct {
	FormatVersion int            `json:"format_version"`
	Summary       fleetSummary   `json:"summary"`
	Pairs         []*diff.Report `json:"pairs"`
}

type fleetSummary struct {
	diff.Summary
	Pairs int `json:"pairs"`
	// Failed pairs have findings at or above their fail_on, and Unchecked ones could not be checked.
	Failed    int `json:"failed"`
	Unchecked int `json:"unchecked"`
}

// WriteFleet writes the reports of several named pairs as one.
func WriteFleet(w io.Writer, pairs []*diff.Report, o Options) error {
	f, err := o.format()
	if err != nil {
		return err
	}
	if len(pairs) == 0 {
		return errors.New("a fleet needs a pair")
	}
	return buffered(w, func(out *bufio.Writer) error { return f.fleet(out, pairs, o) })
}

func summarize(pairs []*diff.Report) (s fleetSummary) {
	for _, r := range pairs {
		s.Pairs, s.Tables, s.Columns, s.Accepted = s.Pairs+1, s.Tables+r.Summary.Tables, s.Columns+r.Summary.Columns, s.Accepted+r.Summary.Accepted
		s.Error, s.Warning, s.Info = s.Error+r.Summary.Error, s.Warning+r.Summary.Warning, s.Info+r.Summary.Info
		if r.Error != "" {
			s.Unchecked++
		} else if r.Failed() {
			s.Failed++
		}
	}
	return s
}

func fleetVerdict(pairs []*diff.Report) string {
	s, word := summarize(pairs), "PASS"
	if s.Failed+s.Unchecked > 0 {
		word = "FAIL"
	}
	return fmt.Sprintf("%s: of %s, %d passed, %d failed and %d could not be checked.", word, counted(s.Pairs, "pair"), s.Pairs-s.Failed-s.Unchecked, s.Failed, s.Unchecked)
}

func pairRows(pairs []*diff.Report) [][]string {
	rows := [][]string{{"PAIR", "VERDICT"}}
	for _, r := range pairs {
		rows = append(rows, []string{r.Name, verdict(r, true)})
	}
	return rows
}

func writeFleetJSON(w *bufio.Writer, pairs []*diff.Report, _ Options) error {
	return writeJSON(w, fleetDocument{1, summarize(pairs), pairs})
}

func writeFleetTable(w *bufio.Writer, pairs []*diff.Report, o Options) error {
	t := newTerminal(w, o)
	for _, r := range pairs {
		if err := writeTable(w, r, o); err != nil {
			return err
		}
		fmt.Fprintf(w, "\n%s\n\n", strings.Repeat("=", min(t.width, 80)))
	}
	err := grid.Write(w, t.width, pairRows(pairs))
	t.verdict(fleetVerdict(pairs))
	return err
}

// inTurn writes a fleet in a format that has nothing to say of the whole.
func inTurn(write func(*bufio.Writer, *diff.Report, Options) error) func(*bufio.Writer, []*diff.Report, Options) error {
	return func(w *bufio.Writer, pairs []*diff.Report, o Options) (err error) {
		for _, r := range pairs {
			err = errors.Join(err, write(w, r, o))
		}
		return err
	}
}

// A script runs on one database.
func writeFleetSQL(w *bufio.Writer, pairs []*diff.Report, o Options) error {
	if len(pairs) > 1 {
		return errors.New("a script is for one database; choose its pair with --pair")
	}
	if pairs[0].Error != "" {
		return errors.New(pairs[0].Error)
	}
	return writeSQL(w, pairs[0], o)
}
