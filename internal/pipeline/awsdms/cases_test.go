package awsdms_test

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/pipelinetest"
	"github.com/driftcheck/driftcheck/internal/test/cases"
	"github.com/driftcheck/driftcheck/schema"
)

func TestCases(t *testing.T) { cases.Run(t, "awsdms") }

func FuzzTask(f *testing.F) {
	head := pipeline.File{Name: "task.json", Text: `{"Logging": {"Secret": "` + pipelinetest.Password + `"}, `}
	pipelinetest.FuzzFile(f, schema.MySQL, head,
		`"TargetMetadata": {"LobMaxSize": 32}, "ErrorBehavior": {"DataErrorPolicy": "STOP_TASK"}}`,
		`"rules": [{"rule-type": "selection", "rule-id": 1, "rule-action": "include", "object-locator": {"table-name": "[t-u]%"}},
		{"rule-type": "transformation", "rule-target": "column", "rule-action": "add-prefix", "value": "x"}]}`)
}
