package main

import (
	"errors"
	"fmt"
	"os"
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
