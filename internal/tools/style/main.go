// Command style lists the places where Go code is compressed in ways that no usual linter reports.
// It takes folders and files, and exits with 1 if it finds any.
package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	found, err := run(os.Stdout, os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "style:", err)
		os.Exit(2)
	}
	if found > 0 {
		os.Exit(1)
	}
}

// run prints the faults of each Go file under the roots, and counts them.
func run(out io.Writer, roots []string) (int, error) {
	found := 0
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".go") {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		faults, err := check(path, string(text))
		for _, fault := range faults {
			fmt.Fprintln(out, fault)
		}
		found += len(faults)
		return err
	}
	for _, root := range roots {
		if err := filepath.WalkDir(root, visit); err != nil {
			return found, err
		}
	}
	return found, nil
}
