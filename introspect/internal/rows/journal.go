package rows

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/driftcheck/driftcheck/internal/file/atomicfile"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/internal/text/digest"
)

const (
	journalVersion = 1
	// saveEvery is the least time between two writes of the file.
	saveEvery = time.Second
)

// place is how far a table has been compared.
type place struct {
	// After is the last key, or nil at the start.
	After  rowcheck.Row `json:"after,omitempty"`
	IsDone bool         `json:"is_done,omitempty"`
}

type savedTable struct {
	place
	Results []rowcheck.Result `json:"results"`
}

// savedRun is the file. Its tables go by their numbers.
type savedRun struct {
	FormatVersion int `json:"format_version"`
	// Run is a hash of what is compared.
	Run    string                  `json:"run"`
	Tables map[int]json.RawMessage `json:"tables"`
}

// journal keeps a run's progress in a file, so that another can go on from there. With no path, it does nothing.
type journal struct {
	path  string
	mutex sync.Mutex
	saved savedRun
	// written is when the file was last written, and segment how long to read between two places.
	written time.Time
	segment time.Duration
}

// nameOfRun hashes what decides the meaning of the results. Frozen files hold it, so nothing may be added to it.
func nameOfRun(tables []rowcheck.Table, options Options) string {
	parts := []string{options.Sides, fmt.Sprint(options.KeepsRows, options.ShowsValues)}
	for _, t := range tables {
		parts = append(parts, fmt.Sprint(t.Keys, t.AlikeKeys, t.IgnoresMissing, t.IgnoresExtra))
		for _, s := range append(slices.Clip(t.Sources), t.Target) {
			parts = append(parts, s.Table.String(), s.Filter, s.Within, fmt.Sprint(s.Indexed))
			for _, c := range s.Columns {
				parts = append(parts, c.Name, c.Type)
			}
		}
	}
	return digest.Strings(parts...)
}

func openJournal(tables []rowcheck.Table, options Options) (*journal, error) {
	j := &journal{path: options.Resume, segment: saveEvery}
	if j.path == "" {
		return j, nil
	}
	j.saved = savedRun{FormatVersion: journalVersion, Run: nameOfRun(tables, options), Tables: map[int]json.RawMessage{}}

	if info, err := os.Stat(j.path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s cannot keep the progress, as it is no plain file", j.path)
	}
	// It holds keys and perhaps values, so only its owner may read it.
	file, err := os.OpenFile(j.path, os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := j.read(file, tables); err != nil {
		return nil, fmt.Errorf("%s: %w; delete it to start again, or name another file", j.path, err)
	}
	return j, j.save()
}

var errNoJournal = errors.New("it is not the progress of a verify")

func (j *journal) read(file io.Reader, tables []rowcheck.Table) error {
	var saved savedRun
	err := json.NewDecoder(file).Decode(&saved)
	switch {
	case errors.Is(err, io.EOF):
		return nil
	case err != nil || saved.Run == "":
		return errNoJournal
	case saved.FormatVersion != journalVersion:
		return errors.New("a later release wrote it")
	case saved.Run != j.saved.Run:
		return errors.New("it is from a run with other servers, tables, columns or options")
	}

	for number, text := range saved.Tables {
		var t savedTable
		if number < 0 || number >= len(tables) || json.Unmarshal(text, &t) != nil || !t.fits(&tables[number]) {
			return errNoJournal
		}
		j.saved.Tables[number] = text
	}
	return nil
}

func (t *savedTable) fits(check *rowcheck.Table) bool {
	columns := len(check.Target.Columns)
	isMisshapen := func(difference rowcheck.Difference) bool {
		isWhole := func(row rowcheck.Row) bool { return row == nil || len(row) == columns }
		return !isWhole(difference.Source) || !isWhole(difference.Target) || difference.Source == nil && difference.Target == nil
	}
	hasPlace := t.IsDone || len(t.After) > 0 && len(t.After) <= check.AlikeKeys
	return hasPlace && len(t.Results) == len(check.Sources) && !slices.ContainsFunc(t.Results, func(result rowcheck.Result) bool {
		return len(result.Columns) != columns || slices.ContainsFunc(result.Differences, isMisshapen)
	})
}

// resume says where a table goes on, and replaces its results if it has been begun.
func (j *journal) resume(number int, results *[]rowcheck.Result) place {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	var t savedTable
	if json.Unmarshal(j.saved.Tables[number], &t) == nil {
		*results = t.Results
	}
	return t.place
}

// startSegment returns the test for when a scan should stop, so that its place can be saved.
func (j *journal) startSegment() (isOver func() bool) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	end := time.Now().Add(j.segment)
	return func() bool { return j.path != "" && time.Now().After(end) }
}

// allowFor lengthens the segments, so that most of the time does not go on waiting for the target after each.
func (j *journal) allowFor(examining time.Duration) {
	const scanningPerExamining = 5
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.segment = max(saveEvery, scanningPerExamining*examining)
}

func (j *journal) record(number int, at place, results []rowcheck.Result) error {
	if j.path == "" {
		return nil
	}
	text, err := json.Marshal(savedTable{place: at, Results: results})
	if err != nil {
		return err
	}
	j.mutex.Lock()
	j.saved.Tables[number] = text
	isDue := !at.IsDone || time.Since(j.written) >= saveEvery
	j.mutex.Unlock()
	if !isDue {
		return nil
	}
	return j.save()
}

func (j *journal) save() error {
	if j.path == "" {
		return nil
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.written = time.Now()
	return atomicfile.Write(j.path, func(w io.Writer) error { return json.NewEncoder(w).Encode(j.saved) })
}

// finish removes the file, so that the next run does not take old results for new ones.
func (j *journal) finish() error {
	if j.path == "" {
		return nil
	}
	return os.Remove(j.path)
}
