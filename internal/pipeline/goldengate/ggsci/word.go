package ggsci

import (
	"strings"
	"unicode"
)

// GroupWord is a group's name as a command can have it.
func GroupWord(name string) string { return wordOr(name, "<group>") }

func trailWord(path string) string { return wordOr(path, "<trail>") }

// wordOr gives a placeholder for what would end a command, add an option to it, or match other groups.
// A console has no quotes for these.
func wordOr(text, placeholder string) string {
	if strings.ContainsAny(text, `;,*?`) || strings.ContainsFunc(text, unicode.IsControl) {
		return placeholder
	}
	return text
}
