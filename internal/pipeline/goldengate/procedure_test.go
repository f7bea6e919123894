package goldengate

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

func TestProcedure(t *testing.T) {
	orders := oracleSide(t, ordersDDL).Catalog.Tables[0]
	tests := []struct {
		name                  string
		files                 map[string]string
		touched               pipeline.Touched
		pause, adjust, resume []string
	}{
		{
			name:    "new columns",
			files:   parameters(extractAll, pumpAll, replicatAll+"SOURCEDEFS a.def"),
			touched: pipeline.Touched{Before: orders, After: orders, Reshaped: true},
			pause: []string{
				"stop all writes to ORDERS",
				"SEND EXTRACT E, SHOWTRANS", "SEND EXTRACT E, LOGEND", "STOP EXTRACT E",
				"SEND EXTRACT P, STATUS", "SEND REPLICAT R, STATUS", "STOP EXTRACT P", "STOP REPLICAT R",
			},
			adjust: []string{"defgen paramfile <defgen.prm> on the source, then copy the result to a.def"},
			resume: []string{"START EXTRACT E", "START EXTRACT P", "START REPLICAT R", "let the writes resume"},
		},
		{
			name:    "new columns that are carried",
			files:   parameters(extractAll, replicatAll),
			touched: pipeline.Touched{Before: orders, After: orders, Reshaped: true, Carried: true},
		},
		{
			name:    "a new key that is carried",
			touched: pipeline.Touched{Before: orders, After: orders, Rekeyed: true, Carried: true},
			pause:   []string{"stop all writes to ORDERS"},
			adjust:  []string{"DELETE TRANDATA SHOP.ORDERS", "ADD TRANDATA SHOP.ORDERS"},
			resume:  []string{"let the writes resume"},
		},
		{
			name:    "a new table",
			files:   parameters("EXTRACT e\nTABLE hr.*;"),
			touched: pipeline.Touched{After: orders},
			adjust:  []string{"ADD TRANDATA SHOP.ORDERS", "add to a.prm: TABLE SHOP.ORDERS;", "STOP EXTRACT E", "STOP REPLICAT <replicat>"},
			resume:  []string{"START EXTRACT E", "START REPLICAT <replicat>"},
		},
		{
			name:    "a new table in a logged schema",
			files:   map[string]string{"info.txt": "Schema level supplemental logging is enabled on schema SHOP."},
			touched: pipeline.Touched{After: orders},
		},
		{
			name:    "a dropped table",
			files:   parameters("EXTRACT e\nTABLE shop.orders;", replicatAll),
			touched: pipeline.Touched{Before: orders},
			adjust:  []string{"remove the statement for ORDERS from the file of Extract E", "STOP EXTRACT E", "STOP REPLICAT R"},
			resume:  []string{"START EXTRACT E", "START REPLICAT R"},
		},
		{
			name:    "an excluded table",
			files:   parameters(extractAll + "TABLEEXCLUDE shop.orders"),
			touched: pipeline.Touched{Before: orders, After: orders, Reshaped: true},
		},
		{
			name:    "a process is down",
			files:   map[string]string{"info.txt": "REPLICAT ABENDED R1\n"},
			touched: pipeline.Touched{Before: orders, After: orders},
			adjust:  []string{"the chain is not drained; see to Replicat R1"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			built, _ := site{files: test.files}.build(t)
			got := built.Procedure([]pipeline.Touched{test.touched})
			wantCommands(t, "pause", got.Pause, test.pause)
			wantCommands(t, "adjust", got.Adjust, test.adjust)
			wantCommands(t, "resume", got.Resume, test.resume)
		})
	}
}

func wantCommands(t *testing.T, part string, steps []pipeline.Step, want []string) {
	t.Helper()
	if got := commands(steps); !slices.Equal(got, want) {
		t.Errorf("%s has\n%s", part, strings.Join(got, "\n"))
	}
}

func TestOnlyASoleGroupIsTakenFromTranscripts(t *testing.T) {
	built, _ := site{files: map[string]string{"info.txt": "EXTRACT RUNNING E1\nREPLICAT RUNNING R1\nREPLICAT RUNNING R2\n"}}.build(t)
	wantCommands(t, "catch-up", built.Procedure(nil).CatchUp,
		[]string{"SEND EXTRACT E1, SHOWTRANS", "SEND EXTRACT E1, LOGEND", "SEND REPLICAT <replicat>, STATUS"})
}

func TestStopWritesListsItsTables(t *testing.T) {
	built, orders := site{}.build(t)
	items := &schema.Table{Schema: "SHOP", Name: "ITEMS"}
	renamed := &schema.Table{Schema: "SHOP", Name: "LINES"}
	got := built.Procedure([]pipeline.Touched{{Before: orders, After: orders, Reshaped: true}, {Before: items, After: renamed}})

	stop := got.Pause[0]
	if stop.Kind != pipeline.StopWrites || !slices.Equal(stop.Tables, []string{"ORDERS", "ITEMS"}) || !got.Stopped {
		t.Errorf("got %+v", got)
	}
}
