// Package textfile turns text, in the encoding that it was saved in, into UTF-8.
//
// A byte-order mark decides, then the encoding that the user named, then valid UTF-8. Other bytes go to a
// detection library. [Files] carries the named encoding to every reader, and brings back what was guessed.
//
// Only the encoding and the line ends change. Every character stays, since a statement may be
// printed again for someone to run. So each format's reader decides what a no-break space is.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode"

	"github.com/driftcheck/driftcheck/internal/file/limited"
)

var unixLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read returns a whole file as UTF-8 with Unix line ends.
func Read(files fs.FS, name string) (string, error) {
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()

	return readAll(name, Decode(files, name, file))
}

// ReadUTF8 is Read for a format that is UTF-8 by its definition, such as TOML.
// The encoding of a [Files] then counts only for a file that is something else.
func ReadUTF8(files fs.FS, name string) (string, error) {
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()

	text := readerFor(files, name)
	text.prefersUTF8 = true
	text.start(name, file)
	return readAll(name, text)
}

// ReadInput is Read for a name that may be "-". Either source may be nil.
func ReadInput(files fs.FS, stdin io.Reader, name string) (string, error) {
	if name == "-" && stdin != nil {
		return readAll("stdin", Decode(files, "stdin", stdin))
	}
	if files == nil {
		return "", noFiles(name)
	}
	return Read(files, name)
}

func readAll(name string, decoded io.Reader) (string, error) {
	text, err := limited.ReadAll(decoded, limited.WholeFile)
	if errors.Is(err, limited.WholeFile) {
		return "", fmt.Errorf("%s is larger than the limit of %d MiB", name, int(limited.WholeFile))
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return unixLineEnds.Replace(string(text)), nil
}

// DependsOnEncoding reports whether a text has a character that is not ASCII.
func DependsOnEncoding(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}
