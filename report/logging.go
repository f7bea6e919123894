package report

import (
	"bufio"
	"fmt"
	"io"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/change"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/schema"
)

// WriteLoggingSQL writes the statements that restore a catalog's supplemental
// logging and replica identities, as after a refresh from a copy that lacks them.
func WriteLoggingSQL(w io.Writer, cat *schema.Catalog) error {
	d, err := dialects.For(cat.Engine)
	if err != nil {
		return err
	}
	if d.Log == nil || d.Log.Ensure == nil {
		return fmt.Errorf("%s has no logging that is set table by table", d.Title)
	}
	out := bufio.NewWriter(w)
	s := script{Writer: out, on: "source"}
	s.comment("The logging of " + cat.Name + ". A statement for logging that is still in place fails; remove those first.")
	if !d.Tested {
		s.comment("These statements were not tested on a real " + d.Title + " server.")
	}
	for _, line := range d.Preamble {
		fmt.Fprintln(out, line)
	}
	restore := func(t *schema.Table, op change.Op) {
		for _, statement := range d.On(cat, t).Render(op) {
			s.step(diff.Step{On: "source", Run: statement.SQL, Manual: statement.Manual})
		}
	}
	if l := cat.Logging; l.Database != (schema.Supplemental{}) || l.PDB != (schema.Supplemental{}) {
		if l.PDB == l.Database {
			l.PDB = schema.Supplemental{} // it only repeats the container's
		}
		restore(nil, change.SetLogging{Logging: schema.Logging{Force: l.Force, Database: l.Database, PDB: l.PDB}})
	}
	for _, level := range cat.Logging.Schemas {
		if level.PrimaryKey == schema.On || level.All == schema.On {
			s.step(diff.Step{On: "ggsci", Run: "ADD SCHEMATRANDATA " + d.Quote(level.Schema) + map[schema.State]string{schema.On: " ALLCOLS"}[level.All]})
		}
	}
	for _, t := range cat.Tables {
		for _, group := range t.LogGroups {
			restore(t, change.AddLogGroup{Group: group})
		}
		if t.ReplicaIdentity.Kind != "" {
			restore(t, change.SetTable{ReplicaIdentity: &t.ReplicaIdentity})
		}
	}
	return out.Flush()
}
