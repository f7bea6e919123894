package migration

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// This file names the files that are left out, in few words.

// fewNames is how many files are named one by one, even if a pattern would cover them.
const fewNames = 5

// patternsOf returns the patterns that match a name, the most telling first. A star stands for any text.
func patternsOf(name string) []string {
	var patterns []string
	for i, c := range name {
		if c == '/' {
			patterns = append(patterns, name[:i]+"/*")
		}
	}

	base := path.Base(name)
	if match := flywayName.FindStringSubmatch(base); match != nil && match[1] != "" {
		patterns = append(patterns, match[1]+"*__*")
	}
	parts := strings.Split(base, ".")
	for i := 1; i < len(parts)-1; i++ {
		patterns = append(patterns, "*."+parts[i]+".*")
	}
	if len(parts) > 1 {
		patterns = append(patterns, "*"+path.Ext(base))
	}
	if ending := undoAffix.FindString(parts[0]); ending != "" && strings.HasSuffix(parts[0], ending) {
		patterns = append(patterns, "*"+ending+".*")
	}
	return append(patterns, "*/"+base)
}

// patternsOfRunning returns the patterns that cannot stand for files that are left out.
func (f *folder) patternsOfRunning() map[string]bool {
	running := map[string]bool{}
	for _, file := range f.files {
		for _, pattern := range patternsOf(file.name) {
			running[pattern] = true
		}
	}
	return running
}

// fold names each file, by itself or by a pattern that matches no file that runs.
func fold(names []string, running map[string]bool) string {
	matches := map[string]int{}
	for _, name := range names {
		for _, pattern := range patternsOf(name) {
			matches[pattern]++
		}
	}
	isFit := func(pattern string) bool { return matches[pattern] > fewNames && !running[pattern] }

	var shown []string
	isShown := map[string]bool{}
	for _, name := range names {
		patterns := patternsOf(name)
		fit := slices.IndexFunc(patterns, isFit)
		if fit < 0 {
			shown = append(shown, name)
		} else if pattern := patterns[fit]; !isShown[pattern] {
			isShown[pattern] = true
			shown = append(shown, fmt.Sprintf("%s (%d files)", pattern, matches[pattern]))
		}
	}
	return strings.Join(shown, ", ")
}

// sample names a few files, or else the first and the last.
func sample(names []string) string {
	if len(names) <= fewNames {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%d files from %s to %s", len(names), names[0], names[len(names)-1])
}
