package fix

import (
	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/schema"
)

// sharedKey stands for some steps that a script needs once, however many findings they fix.
type sharedKey struct {
	what sharedWork
	// object is the table or type that they are about, and part a column, a label or the text of a step.
	object schema.Name
	part   string
}

type sharedWork uint8

const (
	sharedText sharedWork = iota
	createSchema
	createExtension
	createType
	addLabel
	createTable
	rebuildTable
	addColumn
	alterColumn
)

// share builds some steps the first time that they are asked for.
func (w *Writer) share(key sharedKey, build func() []finding.Step) []finding.Step {
	steps, built := w.shared[key]
	if !built {
		steps = build()
		w.shared[key] = steps
	}
	return steps
}

// shareStep gives all steps with the same place and text one number.
func (w *Writer) shareStep(step finding.Step) []finding.Step {
	key := sharedKey{what: sharedText, object: schema.Name{Name: string(step.On)}, part: step.Run}
	return w.share(key, func() []finding.Step { return []finding.Step{w.number(step)} })
}
