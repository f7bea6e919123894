package settinglist

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

var list = Parse(`
	[judged]
	insert.mode  # a.remark
	[no bearing]
	batchSize sink.properties.timeout
	[not judged]
	sink.properties.*`)

func TestUnknown(t *testing.T) {
	settings := pipeline.Settings{
		"insert.mode": "", "batchsize": "", "sink.properties.timeout": "", "sink.properties.where": "", "insert.mdoe": "", "a.remark": "",
	}
	want := []Unknown{
		{Name: "x.a.remark"},
		{Name: "x.insert.mdoe", Hint: " (did you mean insert.mode?)"},
		{Name: "x.sink.properties.where", IsListed: true},
	}
	if got := list().Unknown("x.", settings); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestReportNamesNoValue(t *testing.T) {
	problems := Report(list().Unknown("", pipeline.Settings{"pasword": "s3cret"}), schema.Location{})
	if len(problems) != 1 || !strings.Contains(problems[0].Message, "pasword") || strings.Contains(problems[0].Message, "s3cret") {
		t.Errorf("got %+v", problems)
	}
}
