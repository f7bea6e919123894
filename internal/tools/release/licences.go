package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// moduleAndFolder makes `go list` print a line for each package that is not ours.
const moduleAndFolder = "{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}"

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)

// licences gathers the terms of the modules in the program, most of which must go with any copy of it.
func (b build) licences() ([]byte, error) {
	listing, err := b.goCommand("list", "-deps", "-f", moduleAndFolder, mainPackage).Output()
	if err != nil {
		return nil, err
	}
	lines := slices.Sorted(strings.Lines(string(listing)))

	var terms bytes.Buffer
	for _, line := range slices.Compact(lines) {
		module, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		if err := copyLicences(&terms, module, folder); err != nil {
			return nil, fmt.Errorf("%s: %w", module, err)
		}
	}
	return terms.Bytes(), nil
}

func copyLicences(out io.Writer, module, folder string) error {
	files, err := os.ReadDir(folder)
	if err != nil {
		return err
	}

	for _, file := range files {
		if file.IsDir() || !licenceFile.MatchString(file.Name()) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(folder, file.Name()))
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "==== %s: %s ====\n\n%s\n", module, file.Name(), text)
	}
	return nil
}
