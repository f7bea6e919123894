package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/cases"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

var (
	shopSource = cases.Path("fixtures", "shop", "source.sql")
	shopTarget = cases.Path("fixtures", "shop", "target.sql")
)

// driftcheck runs the command in this process.
func driftcheck(args ...string) (code int, stdout, stderr string) {
	var out, errs strings.Builder
	code = run(context.Background(), args, strings.NewReader(""), &out, &errs)
	return code, out.String(), errs.String()
}

// expect runs the command, and checks its exit code and that its output has each text, however that is wrapped.
func expect(t *testing.T, line string, wantCode int, texts ...string) (output string) {
	t.Helper()
	code, stdout, stderr := driftcheck(cases.Words(line)...)
	output = stdout + stderr
	if code != wantCode {
		t.Fatalf("%s: exit %d, not %d\n%s", line, code, wantCode, output)
	}

	unwrapped := strings.Join(strings.Fields(output), " ")
	for _, text := range texts {
		if !strings.Contains(unwrapped, text) {
			t.Errorf("%s: no %q in\n%s", line, text, output)
		}
	}
	return output
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// wantFile checks that a file holds exactly this text.
func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got := readFile(t, path); got != want {
		t.Errorf("%s holds\n%s\nand not\n%s", path, got, want)
	}
}
