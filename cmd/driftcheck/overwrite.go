package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
)

var errOverwrite = errors.New("give -o a file of its own")

// spare refuses an -o that is one of these inputs. A script and a schema are both .sql files, so the slip is easy.
func (a *app) spare(inputs ...string) error {
	output, err := os.Stat(a.outputPath)
	if err != nil || a.outputPath == "-" || !output.Mode().IsRegular() {
		return nil //nolint:nilerr // with no file there, nothing can be lost
	}
	for _, input := range inputs {
		for _, path := range []string{input, enginePrefix.ReplaceAllString(input, "")} {
			if file, _ := os.Stat(path); os.SameFile(file, output) {
				return fmt.Errorf("the output would be written over the input %s; %w", path, errOverwrite)
			}
		}
	}
	return nil
}

// spareScripts is spare for inputs that may be folders of DDL.
func (a *app) spareScripts(inputs ...string) error {
	var scripts []string
	if ddl.IsScript(filepath.Base(a.outputPath)) {
		for _, input := range inputs {
			folder := enginePrefix.ReplaceAllString(input, "")
			if info, err := os.Stat(folder); err == nil && info.IsDir() {
				found, _ := ddl.Scripts(textfile.Disk{}, folder) // the reader reports a folder's faults
				scripts = append(scripts, found...)
			}
		}
	}
	return a.spare(append(scripts, inputs...)...)
}
