package connect

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// Status is what a worker reports of a connector.
type Status struct {
	Connector State   `json:"connector"`
	Tasks     []State `json:"tasks"`
}

// State is that of a connector or a task.
type State struct {
	ID    int    `json:"id"`
	State string `json:"state"`
	// Trace can hold passwords and the values of rows.
	Trace string `json:"trace"`
}

const running = "RUNNING"

// Runs reports whether the connector and all its tasks are known to run.
func (c *Connector) Runs() bool {
	return c.Status != nil && len(c.Down()) == 0
}

// Down returns the problem of a connector that does not run. It says RUNNING of itself even when its task has failed.
func (c *Connector) Down() []pipeline.Problem {
	if c.Status == nil {
		return nil
	}
	subject := "Connector " + c.Name()
	state := c.Status.Connector
	at := slices.IndexFunc(c.Status.Tasks, func(task State) bool { return task.State != running })
	switch {
	case state.State != running:
	case at >= 0:
		state = c.Status.Tasks[at]
		subject = fmt.Sprintf("Task %d of connector %s", state.ID, c.Name())
	case len(c.Status.Tasks) == 0:
		state.State = "WITHOUT TASKS"
	default:
		return nil
	}
	return []pipeline.Problem{{
		Kind:     pipeline.IsDown,
		Variant:  variantConnectorDown,
		Stops:    true,
		Doubtful: state.State == "UNASSIGNED" || state.State == "RESTARTING",
		Object:   fmt.Sprintf(objectConnector, c.Name()),
		Source:   state.State,
		Message:  fmt.Sprintf("%s is %s%s.", subject, strings.ToLower(state.State), state.cause()),
		Location: c.Location(),
		Fix:      pipeline.Tell("read the status of connector %s, mend the cause, and restart or resume it with its tasks", c.Name()),
	}}
}

var thrownClass = regexp.MustCompile(`(?m)^(?:Caused by: )?(?:\w+\.)+(\w+(?:Exception|Error))\b`)

// cause names the innermost exception of the trace, without its text.
func (s State) cause() string {
	thrown := thrownClass.FindAllStringSubmatch(s.Trace, -1)
	if len(thrown) == 0 {
		return ""
	}
	return ", with " + thrown[len(thrown)-1][1]
}
