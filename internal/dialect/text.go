package dialect

import "strings"

// JoinEach writes each item and joins the results.
func JoinEach[T any](items []T, separator string, write func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = write(item)
	}
	return strings.Join(texts, separator)
}

// Words makes a set of the words in a text.
func Words(text string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}
