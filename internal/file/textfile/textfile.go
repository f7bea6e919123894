// Package textfile turns text, in the encoding that it was saved in, into UTF-8.
//
// Only the encoding and the line ends change. Every character stays, since a statement may be
// printed again for someone to run. So each format's reader decides what a no-break space is.
package textfile

import (
	"fmt"
	"io"
	"io/fs"
	"strings"
)

const (
	mebibyte = 1 << 20
	// maxSize bounds the files that are read whole. DDL is streamed instead.
	maxSize = 64 * mebibyte
)

var unixLineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Read returns a whole file as UTF-8 with Unix line ends.
func Read(files fs.FS, name string) (string, error) {
	file, err := files.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()

	return readAll(name, file)
}

// ReadInput is Read for a name that may be "-". Either source may be nil.
func ReadInput(files fs.FS, stdin io.Reader, name string) (string, error) {
	if name == "-" && stdin != nil {
		return readAll("stdin", stdin)
	}
	if files == nil {
		return "", fmt.Errorf("%s: no files were given to read it from", name)
	}
	return Read(files, name)
}

func readAll(name string, file io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(NewReader(file), maxSize+1))
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	if len(text) > maxSize {
		return "", fmt.Errorf("%s is larger than the limit of %d MiB", name, maxSize/mebibyte)
	}
	return unixLineEnds.Replace(string(text)), nil
}
