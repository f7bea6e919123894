package introspect

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/schema"
)

// withFiles gives the source a file system of its own, so that what is guessed there is known to be about it.
func (s Source) withFiles() (Source, error) {
	files, err := textfile.NewFiles(textfile.Disk{}, s.Encoding)
	s.files = files
	return s, err
}

// noteEncoding says in a catalog that its text may be misread. A guess that decided only comments is not worth a word.
func noteEncoding(read *schema.Catalog, files *textfile.Files) {
	readings := files.Readings()
	if len(readings) == 0 {
		return
	}

	caveats := files.Caveats()
	if len(caveats) > 0 {
		// A wrong guess can also be what made a statement unreadable.
		hasUnreadable := slices.ContainsFunc(read.Gaps, func(gap schema.Gap) bool { return gap.Kind == schema.Unreadable })
		decidedText := catalog.AnyText(read, textfile.DependsOnEncoding)
		if hasUnreadable || decidedText {
			read.Caveats = append(read.Caveats, caveats...)
		}
		// A fix may restate a comment.
		read.EncodingInDoubt = decidedText || catalog.AnyComment(read, textfile.DependsOnEncoding)
		return
	}

	isUndecoded := func(text string) bool { return strings.ContainsRune(text, utf8.RuneError) }
	if catalog.AnyText(read, isUndecoded) {
		caveat := schema.Caveat{
			What:  "the encoding of some names or labels",
			Why:   fmt.Sprintf("they hold bytes that could not be decoded; give the right %s", option.Encoding.Flag()),
			Topic: schema.AboutEncoding,
		}
		if !slices.Contains(read.Caveats, caveat) { // a snapshot has it already
			read.Caveats = append(read.Caveats, caveat)
		}
	}
}
