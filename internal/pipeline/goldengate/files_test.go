package goldengate

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

func TestKindOf(t *testing.T) {
	tests := []struct {
		name, text      string
		named, inFolder fileKind
	}{
		{name: "e.prm", text: extractAll, named: parameterFile, inFolder: parameterFile},
		{name: "e.prm.bak", text: extractAll, named: parameterFile, inFolder: unknownFile},
		{name: "tables.prm", text: "TABLE shop.t;", named: parameterFile, inFolder: unknownFile},
		{name: "GLOBALS", text: "", named: globalsFile, inFolder: globalsFile},
		{name: "defgen.prm", text: "DEFSFILE a.def\nTABLE shop.t;", named: globalsFile, inFolder: unknownFile},
		{name: "a.def", text: "Definition for table SHOP.T", named: definitionsFile, inFolder: definitionsFile},
		{name: "info.txt", text: "EXTRACT RUNNING E1", named: transcriptFile, inFolder: transcriptFile},
		{name: "notes.txt", text: "a table, shop.t", named: unknownFile, inFolder: unknownFile},
	}
	for _, test := range tests {
		named := kindOf(pipeline.File{Name: test.name, Text: test.text})
		inFolder := kindOf(pipeline.File{Name: test.name, Text: test.text, InFolder: true})
		if named != test.named || inFolder != test.inFolder {
			t.Errorf("%s: got %d when named and %d in a folder", test.name, named, inFolder)
		}
	}
}
