package report

import (
	"bufio"
	"fmt"
	"io"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/schema"
)

// WriteLoggingSQL writes the statements that restore a catalog's supplemental
// logging and replica identities, as after a refresh from a copy that lacks them.
func WriteLoggingSQL(w io.Writer, cat *schema.Catalog) error {
	engine, err := dialects.For(cat.Engine)
	if err != nil {
		return err
	}
	if engine.Log == nil || engine.Log.Ensure == nil {
		return fmt.Errorf("%s has no logging that is set table by table", engine.Title)
	}

	s := script{out: bufio.NewWriter(w), on: diff.OnSource, engine: engine}
	s.comment("The logging of " + cat.Name + ". A statement for logging that is still in place fails; remove those first.")
	if !engine.Tested {
		s.comment("These statements were not tested on a real " + engine.Title + " server.")
	}
	s.preamble(engine)
	for _, step := range loggingSteps(engine, cat) {
		s.step(step)
	}
	return s.out.Flush()
}

// loggingSteps gives the schemas, the tables, and last the database.
func loggingSteps(engine *dialect.Dialect, cat *schema.Catalog) []diff.Step {
	var steps []diff.Step
	restore := func(table *schema.Table, op change.Op) {
		for _, statement := range engine.On(cat, table).Render(op) {
			steps = append(steps, diff.Step{
				On:     diff.OnSource,
				Kind:   diff.StepStatement,
				Run:    statement.SQL,
				Manual: statement.Manual,
			})
		}
	}

	var none schema.Supplemental
	logging := schema.Logging{Force: cat.Logging.Force, Database: cat.Logging.Database, PDB: cat.Logging.PDB}
	if logging.PDB == logging.Database {
		logging.PDB = none // it only repeats the container's
	}

	if engine.Log.SchemaCommand != nil {
		for _, level := range cat.Logging.Schemas {
			if command := engine.Log.SchemaCommand(level); command != "" {
				steps = append(steps, diff.Step{On: diff.OnConsole, Kind: diff.StepCommand, Run: command})
			}
		}
	}

	for _, table := range cat.Tables {
		for _, logGroup := range table.LogGroups {
			restore(table, change.AddLogGroup{Group: logGroup})
		}
		if table.ReplicaIdentity.Kind != "" {
			restore(table, change.SetTable{ReplicaIdentity: &table.ReplicaIdentity})
		}
	}

	// These need another login, or another container, and one that fails must not keep a table from its logging.
	ofTables := len(steps)
	if logging.Database != none || logging.PDB != none {
		restore(nil, change.SetLogging{Logging: logging})
	}
	for i := range steps[ofTables:] {
		steps[ofTables+i].Manual = true
		steps[ofTables+i].Hazard = "only where it is off; ALTER DATABASE is for the root container"
	}
	return steps
}
