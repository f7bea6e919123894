package job

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/internal/ddl/migration"
	"github.com/driftcheck/driftcheck/internal/file/opened"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
)

var errOverwrite = errors.New("give -o a file of its own")

// Output is where a command will write. Its checks refuse to write over an input:
// a script and a schema are both .sql files, so the slip is easy.
type Output struct {
	// Path is the value of -o. Both "" and "-" are standard output.
	Path string

	watch *opened.Watch
}

// Watch starts to look out for the output among the files that are read, until Stop.
func (o *Output) Watch() {
	if !o.IsStdout() {
		o.watch = opened.Start(o.Path)
	}
}

// Stop ends what Watch started.
func (o *Output) Stop() {
	if o.watch != nil {
		o.watch.Stop()
	}
}

// Check refuses an output that has been read since Watch.
func (o Output) Check() error {
	if o.watch == nil || o.watch.ReadAs() == "" {
		return nil
	}
	return overwriteError(o.watch.ReadAs())
}

func overwriteError(input string) error {
	return fmt.Errorf("the output would be written over the input %s; %w", input, errOverwrite)
}

// IsStdout reports whether the output is no file.
func (o Output) IsStdout() bool { return o.Path == "" || o.Path == "-" }

// CheckFiles refuses an output that is one of these inputs, which may have an engine in front.
// It is for the inputs that are named outright, which a pair that fails early never gets to read.
func (o Output) CheckFiles(inputs ...string) error {
	if o.IsStdout() || !isRegularFile(o.Path) {
		return nil // nothing can be lost
	}

	for _, input := range inputs {
		_, withoutEngine := config.SplitEngine(input)
		for _, path := range []string{input, withoutEngine} {
			if isSameFile(path, o.Path) {
				return overwriteError(path)
			}
		}
	}
	return nil
}

// CheckScripts is CheckFiles for inputs that may be folders of DDL.
func (o Output) CheckScripts(inputs ...string) error {
	var scripts []string
	if migration.IsScript(filepath.Base(o.Path)) {
		for _, input := range inputs {
			_, path := config.SplitEngine(input)
			if isFolder(path) {
				found, _ := migration.Scripts(textfile.Disk{}, path) // the reader reports a folder's faults
				scripts = append(scripts, found...)
			}
		}
	}
	return o.CheckFiles(append(scripts, inputs...)...)
}

// CheckBaselines refuses an output that is one of these baselines, even one that is yet to be written.
func (o Output) CheckBaselines(paths ...string) error {
	for _, path := range paths {
		isSameName := path != "" && filepath.Clean(path) == filepath.Clean(o.Path)
		if path == "-" || isSameName || isSameFile(path, o.Path) {
			return fmt.Errorf("the report would be written over the baseline %s; give each a file of its own", path)
		}
	}
	return nil
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isSameFile sees through links and other spellings of a path. It is false if either file is absent.
func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
