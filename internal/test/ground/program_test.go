package ground

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/cases"
)

// user runs driftcheck in a folder.
type user struct {
	testing.TB
	folder string
	// variables are all of its environment.
	variables []string
}

func newUser(t testing.TB) *user { return &user{TB: t, folder: t.TempDir()} }

func (u *user) write(name, text string) {
	if err := os.WriteFile(filepath.Join(u.folder, name), []byte(text), 0o600); err != nil {
		u.Fatal(err)
	}
}

func (u *user) run(args ...string) (stdout, stderr string, exitCode int) {
	var output, errors bytes.Buffer
	command := exec.Command(cases.Program(u), args...)
	command.Dir = u.folder
	command.Env = append([]string{"HOME=" + u.folder, "AWS_EC2_METADATA_DISABLED=true"}, u.variables...)
	command.Stdout = &output
	command.Stderr = &errors
	if err := command.Run(); command.ProcessState == nil {
		u.Fatal(err)
	}
	return output.String(), errors.String(), command.ProcessState.ExitCode()
}

func (u *user) report(args ...string) *diff.Report {
	u.Helper()
	stdout, stderr, _ := u.run(append(args, "--format", "json")...)
	var report diff.Report
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		u.Fatalf("%q gives no report: %s", args, stderr)
	}
	return &report
}

var sourceEngines = []string{"oracle", "mysql", "postgres"}

// everyType returns a source with each of an engine's types. Its tables are in one schema, so they need no pairing.
func (u *user) everyType(engine string) string {
	text, err := os.ReadFile(cases.Path("fixtures", "engines", engine+".sql"))
	if err != nil {
		u.Fatal(err)
	}
	u.write("types.sql", strings.ReplaceAll(string(text), "sales.", ""))
	return engine + ":types.sql"
}
