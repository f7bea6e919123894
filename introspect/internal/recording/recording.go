// Package recording reads the output of a collect script: the answers that a database's own client got
// to the live reader's queries. The reader then runs on those answers, as it would on a connection.
//
// Output that was cut, wrapped or edited is refused. A part of a catalog would pass for a smaller one.
package recording

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/driftcheck/driftcheck/internal/file/limited"
	"github.com/driftcheck/driftcheck/schema"
)

// Version is that of the output's format.
const Version = "1"

// Recording is the output of one script.
type Recording struct {
	// Family is the engine that the script was for.
	Family schema.Engine
	At     time.Time
	// answers has those to each query, in the order in which they came.
	answers map[string][]*Answer
}

// Answer is what one query gave.
type Answer struct {
	Names []string
	// Rows has nil for NULL.
	Rows [][][]byte
	// Failure is the error's code, if the query failed.
	Failure string
}

// Take returns the next answer under a key, or nil. The last one is given again and again.
func (r *Recording) Take(key string) *Answer {
	answers := r.answers[key]
	if len(answers) == 0 {
		return nil
	}
	if len(answers) > 1 {
		r.answers[key] = answers[1:]
	}
	return answers[0]
}

// SchemasKey is that of the answer whose rows name the schemas that were collected.
const SchemasKey = "collected_schemas"

// Schemas returns those.
func (r *Recording) Schemas() []string {
	var names []string
	if answer := r.Take(SchemasKey); answer != nil {
		for _, row := range answer.Rows {
			names = append(names, string(row[0]))
		}
	}
	return names
}

// Recognise takes the start of a file.
func Recognise(head []byte) bool {
	return beginLine.Match(head) || bytes.Contains(head, []byte(xmlBegin)) && !bytes.Contains(head, []byte(ScriptMark))
}

// ScriptMark stands in a script, and not in its output.
const ScriptMark = "This script only reads"

var errCut = errors.New("it is cut short: the script's last line of output is missing; run the script again, " +
	"and copy all of its output")

// Read reads output that Recognise has taken.
func Read(text io.Reader) (*Recording, error) {
	all, err := limited.ReadAll(text, limited.Collected)
	if errors.Is(err, limited.Collected) {
		return nil, fmt.Errorf("%w; collect fewer schemas at a time", err)
	}
	if err != nil {
		return nil, err
	}
	r := &Recording{answers: map[string][]*Answer{}}
	if beginLine.Match(all) {
		return r, r.readLines(all)
	}
	return r, r.readXML(all)
}
