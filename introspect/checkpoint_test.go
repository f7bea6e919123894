package introspect_test

import (
	"os"
	"slices"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// RSHOP was re-created, and RNEW has never run.
const checkpointTable = `
CREATE TABLE ckpt (group_name varchar(8), group_key bigint, seqno numeric(10), rba numeric(19), last_update_ts date);
INSERT INTO ckpt VALUES
	('RSHOP', 2, 9, 51200, '2026-03-01'),
	('RSHOP', 1, 70, 5, '2025-01-01'),
	('RNEW', 3, NULL, NULL, '2026-03-01')`

func TestCheckpointTable(t *testing.T) {
	eachServer(t, func(t *testing.T, server *dbtest.Server) {
		target := introspect.Source{Location: server.Create(t, checkpointTable).URL()}
		rows, err := introspect.ReadCheckpoints(t.Context(), target, "ckpt")
		want := []schema.Checkpoint{{Group: "RSHOP", Sequence: 70, RBA: 5}, {Group: "RSHOP", Sequence: 9, RBA: 51200}}
		if err != nil || !slices.Equal(rows, want) {
			t.Fatalf("got %+v, %v", rows, err)
		}

		// The transcript has the Replicat at RBA 48000, and the table shows that it has got to the end since.
		transcripts := diff.Transcripts{Files: os.DirFS("../fixtures/ggsci"), Names: []string{"source.txt", "target.txt"}, Table: rows}
		report, err := diff.CheckpointStatus(transcripts, diff.Options{})
		if err != nil || report.Chain.Drained != "yes" {
			t.Errorf("got %+v, %v", report, err)
		}

		_, err = introspect.ReadCheckpoints(t.Context(), target, "ckpt; DROP TABLE ckpt")
		expectError(t, err, "is not a plain name")
		_, err = introspect.ReadCheckpoints(t.Context(), target, "absent")
		expectError(t, err, "cannot read the checkpoint table absent")
	})
}
