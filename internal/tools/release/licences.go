package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)

// licences gathers the terms of the modules in the program, most of which must go with any copy of it.
func licences(env []string) ([]byte, error) {
	lister := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}", "./cmd/driftcheck")
	lister.Env, lister.Stderr = env, os.Stderr
	modules, err := lister.Output()
	if err != nil {
		return nil, err
	}
	var all bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(modules)))) {
		module, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		files, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if file.IsDir() || !licenceFile.MatchString(file.Name()) {
				continue
			}
			text, err := os.ReadFile(filepath.Join(folder, file.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&all, "==== %s: %s ====\n\n%s\n", module, file.Name(), text)
		}
	}
	return all.Bytes(), nil
}
