package dialect

import "slices"

// Markers are the words that give a script away as one engine's. They are in upper
// case, with single spaces, and with none before "(" or around "=".
type Markers struct {
	// Headings are how the engine's dump tool introduces itself, in a comment at the top.
	Headings []string
	// Strong markers are syntax that hardly any other engine has.
	Strong []string
	// Weak markers are typical of the engine, but others accept them too.
	Weak []string
	// Foreign markers are common elsewhere, and the engine refuses them.
	Foreign []string
}

// With returns the markers of both, for an engine that adds its own to those of its family.
func (m Markers) With(more Markers) Markers {
	return Markers{
		Headings: slices.Concat(m.Headings, more.Headings),
		Strong:   slices.Concat(m.Strong, more.Strong),
		Weak:     slices.Concat(m.Weak, more.Weak),
		Foreign:  slices.Concat(m.Foreign, more.Foreign),
	}
}
