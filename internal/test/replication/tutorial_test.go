package replication

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/cases"
)

var (
	// tutorialStep is a block of commands, and the sentences after it.
	tutorialStep = regexp.MustCompile("(?s)```sh\n(.*?)```([^#]*)")
	quotedOutput = regexp.MustCompile("`([^`]+)`")
)

// TestTheTutorial runs each block in a shell. What the page quotes after a block has to be in its output.
func TestTheTutorial(t *testing.T) {
	page, err := os.ReadFile(cases.Path("docs", "tutorial.md"))
	if err != nil {
		t.Fatal(err)
	}
	servers := NewPostgres(t)
	source := servers.Source.Create(t, "")
	target := servers.Target.Create(t, "")
	folder := t.TempDir()
	if err := os.Symlink(cases.Program(t), filepath.Join(folder, "driftcheck")); err != nil {
		t.Fatal(err)
	}
	path := strings.Join([]string{folder, filepath.Dir(source.Client().Path), os.Getenv("PATH")}, string(os.PathListSeparator))

	steps := tutorialStep.FindAllStringSubmatch(string(page), -1)
	if len(steps) != 7 {
		t.Fatalf("the page has %d steps", len(steps))
	}
	for _, step := range steps {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		shell := exec.CommandContext(ctx, "sh", "-c", step[1])
		shell.Dir = folder
		shell.Env = append(os.Environ(), "PATH="+path, "SOURCE="+source.URL(), "TARGET="+target.URL())
		printed, _ := shell.CombinedOutput() // findings exit with 1
		cancel()

		output := string(printed)
		isMissing := func(quoted []string) bool { return !strings.Contains(output, quoted[1]) }
		hasFailed := strings.Contains(output, "ERROR") || strings.Contains(output, "driftcheck: ")
		if hasFailed || slices.ContainsFunc(quotedOutput.FindAllStringSubmatch(step[2], -1), isMissing) {
			t.Fatalf("%s\nprinted:\n%s\nand the page says:%s", step[1], output, step[2])
		}
	}
}
