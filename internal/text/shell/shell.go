// Package shell writes words for a POSIX shell, in the commands that reports suggest.
package shell

import (
	"regexp"
	"strings"
)

// literalWord matches the words to which a shell gives no meaning.
var literalWord = regexp.MustCompile(`^[\pL\pN_./:@=,+-]+$`)

// Quote puts a word in single quotes.
func Quote(word string) string {
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Join makes a command line, and quotes only the words that need it.
func Join(words ...string) string {
	line := make([]string, len(words))
	for i, word := range words {
		line[i] = word
		if !literalWord.MatchString(word) {
			line[i] = Quote(word)
		}
	}
	return strings.Join(line, " ")
}
