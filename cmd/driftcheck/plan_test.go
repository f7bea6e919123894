package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
)

func TestAConsoleCommandHoldsNoLineBreak(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "s.sql", "CREATE TABLE shop.t (id NUMBER(9) PRIMARY KEY);")
	writeFile(t, "c.sql", "CREATE TABLE shop.\"a\nSTOP *\nb\" (id NUMBER(9) PRIMARY KEY);")

	_, stdout, stderr := driftcheck("plan", "oracle:s.sql", "oracle:s.sql", "c.sql", "-p", "goldengate", "-f", "json")
	var plan diff.Report
	if err := json.Unmarshal([]byte(stdout), &plan); err != nil {
		t.Fatal(err, stderr)
	}

	isHeldBack := false
	for _, step := range plan.Steps {
		if step.On == diff.OnConsole && strings.Contains(step.Run+step.Verify+step.Undo, "\n") {
			t.Errorf("a line break is in %+v", step)
		}
		if step.Run == `ADD TRANDATA SHOP."a\nSTOP *\nb"` {
			isHeldBack = step.Manual
		}
	}
	if !isHeldBack {
		t.Errorf("ADD TRANDATA is not left to a person:\n%s", stdout)
	}
}
