// Package archive unpacks gzip, and names the other binary files that people pass for DDL.
package archive

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/shell"
)

const (
	gzipMagic = "\x1f\x8b"
	// headSize covers the signatures of all formats.
	headSize = 1024
	// maxLayers is how often a file may have been compressed.
	maxLayers = 3
)

// NewReader unpacks gzip and passes text on as it is. Reading any other archive gives an error that says what to do.
func NewReader(name string, stream io.Reader) io.Reader {
	return &reader{name: name, packed: stream}
}

type reader struct {
	name   string
	packed io.Reader
	// text is nil until the first read.
	text   io.Reader
	isGzip bool
	// err is kept, since a caller that peeks may drop it the first time.
	err error
}

func (r *reader) Read(p []byte) (int, error) {
	if r.text == nil && r.err == nil {
		r.err = r.open()
	}
	if r.err != nil {
		return 0, r.err
	}

	n, err := r.text.Read(p)
	r.err = r.explain(err)
	return n, r.err
}

func (r *reader) open() error {
	stream := r.packed
	for range maxLayers + 1 {
		buffered := bufio.NewReaderSize(stream, headSize)
		head, err := buffered.Peek(headSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return r.explain(err)
		}
		if !bytes.HasPrefix(head, []byte(gzipMagic)) {
			r.text = buffered
			return r.refuse(head)
		}

		r.isGzip = true
		stream, err = gzip.NewReader(buffered)
		if err != nil {
			return r.explain(err)
		}
	}
	return fmt.Errorf("it is compressed more than %d times; unpack it with gunzip", maxLayers)
}

func (r *reader) explain(err error) error {
	switch {
	case err == nil, !r.isGzip, errors.Is(err, io.EOF):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the gzip file is cut short; copy or make it again")
	}
	return fmt.Errorf("the gzip file is damaged (%w); copy or make it again", err)
}

// refuse returns an error if the text starts as an archive does.
func (r *reader) refuse(head []byte) error {
	for _, format := range formats {
		if !format.matches(head) {
			continue
		}
		if r.isGzip && format.advice == restoreAdvice {
			format.advice = gzipRestoreAdvice
		}
		return format.refusal(r.name)
	}
	return nil
}

// CheckFolder returns an error that says what to do if a folder is an archive.
func CheckFolder(files fs.FS, folder string) error {
	if _, err := fs.Stat(files, filepath.Join(folder, "toc.dat")); err == nil {
		return dumpFolder.refusal(filepath.Clean(folder))
	}
	return nil
}

func (f format) refusal(name string) error {
	names := strings.NewReplacer("{in}", shell.Join(name), "{out}", shell.Join(scriptName(name)))
	return fmt.Errorf("it is %s; %s", f.title, names.Replace(f.advice))
}

// scriptName is never the archive's own name, which a redirection would empty.
func scriptName(archive string) string {
	unpacked := strings.TrimSuffix(archive, filepath.Ext(archive))
	if filepath.Ext(unpacked) == ".sql" {
		return unpacked
	}
	return archive + ".sql"
}
