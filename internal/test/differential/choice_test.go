package differential

import "strings"

// option is one of the things that a writer can write next, and how often.
type option struct {
	weight int
	write  func() string
}

func (d dice) oneOf(options ...option) string {
	total := 0
	for _, o := range options {
		total += o.weight
	}
	drawn := d.IntN(total)
	for _, o := range options {
		drawn -= o.weight
		if drawn < 0 {
			return o.write()
		}
	}
	return ""
}

// sentence joins the words that are not empty.
func sentence(words ...string) string {
	return strings.Join(without(words, func(word string) bool { return word == "" }), " ")
}
