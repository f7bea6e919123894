package cases

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// moduleRoot is found before any test can change the working folder.
var moduleRoot = findModuleRoot()

func findModuleRoot() string {
	folder, err := os.Getwd()
	if err != nil {
		panic(err)
	}
	for folder != filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			return folder
		}
		folder = filepath.Dir(folder)
	}
	panic("the tests do not run inside the module")
}

// Path returns the absolute path of a file or folder in the repository.
func Path(elements ...string) string {
	return filepath.Join(moduleRoot, filepath.Join(elements...))
}

// program is the driftcheck executable, built from the working tree.
type program struct {
	path string
	// rules are the ids of its rules.
	rules []string
}

// Program returns the path of the driftcheck executable, built from the working tree.
func Program(t testing.TB) string {
	t.Helper()
	return build(t).path
}

func build(t testing.TB) *program {
	t.Helper()
	built, err := buildOnce()
	if err != nil {
		t.Fatal(err)
	}
	return built
}

var buildOnce = sync.OnceValues(func() (*program, error) {
	if err := watchSources(); err != nil {
		return nil, err
	}
	path, err := link()
	if err != nil {
		return nil, err
	}

	built := &program{path: path}
	built.rules, err = built.listRules()
	return built, err
})

// watchSources makes go's test cache depend on the program's source. The cache does not see what a child
// process reads, but for each folder that a test lists it records the names, sizes and times of the files.
func watchSources() error {
	return filepath.WalkDir(moduleRoot, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && path != moduleRoot && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return nil
	})
}

// link returns the program's place in go's build cache. It is kept there because go.mod lists it as a tool.
func link() (string, error) {
	// Packages are tested at the same time. They take turns, so that one links and the others find it done.
	// Any file serves as the lock but go.mod, which the go command locks itself.
	turn := flock.New(Path("fixtures", "README.md"), flock.SetFlag(os.O_RDONLY))
	if err := turn.Lock(); err != nil {
		return "", err
	}
	defer turn.Close()

	var stderr strings.Builder
	command := exec.Command("go", "tool", "-n", "driftcheck")
	command.Dir = moduleRoot
	command.Stderr = &stderr
	path, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("cannot build driftcheck: %w\n%s", err, &stderr)
	}
	return strings.TrimSpace(string(path)), nil
}

func (p *program) listRules() ([]string, error) {
	listed, err := p.run(context.Background(), moduleRoot, []string{"rules", "--format", "json"})
	if err != nil {
		return nil, err
	}
	var rules []struct{ ID string }
	if err := json.Unmarshal([]byte(listed.stdout), &rules); err != nil {
		return nil, fmt.Errorf("cannot list the rules: %w\n%s", err, listed.stderr)
	}

	ids := make([]string, len(rules))
	for i, rule := range rules {
		ids[i] = rule.ID
	}
	return ids, nil
}

// run returns an error only if the program could not be started.
func (p *program) run(ctx context.Context, folder string, args []string) (outcome, error) {
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, p.path, args...)
	command.Dir = folder
	command.Env = append(command.Environ(), "COLUMNS=") // tables must wrap alike in every terminal
	command.Stdout = &stdout
	command.Stderr = &stderr

	err := command.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return outcome{}, err
	}
	return outcome{exitCode: command.ProcessState.ExitCode(), stdout: stdout.String(), stderr: stderr.String()}, nil
}
