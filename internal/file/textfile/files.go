package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/driftcheck/driftcheck/internal/text/option"
	"github.com/driftcheck/driftcheck/schema"
)

// Files is a file system that knows the encoding of its texts, and records how each was read.
// It opens files as they are; [Read] and [Decode] look for it behind an fs.FS.
type Files struct {
	base  fs.FS
	named Encoding

	mutex    sync.Mutex
	readings []Reading
	seen     map[string]bool
}

// Reading is a file that is not all ASCII, and the encoding that it was read in.
type Reading struct {
	File     string
	Encoding Encoding
	Basis    Basis
}

// NewFiles takes the name of an encoding, or "" to have it detected. The base may be nil, where only streams are read.
func NewFiles(base fs.FS, encoding string) (*Files, error) {
	named, err := Lookup(encoding)
	if err != nil {
		return nil, err
	}
	return &Files{base: base, named: named, seen: map[string]bool{}}, nil
}

// Open implements fs.FS.
func (f *Files) Open(name string) (fs.File, error) {
	if f.base == nil {
		return nil, noFiles(name)
	}
	return f.base.Open(name)
}

// Stat implements fs.StatFS.
func (f *Files) Stat(name string) (fs.FileInfo, error) {
	if f.base == nil {
		return nil, noFiles(name)
	}
	return fs.Stat(f.base, name)
}

// ReadDir implements fs.ReadDirFS.
func (f *Files) ReadDir(name string) ([]fs.DirEntry, error) {
	if f.base == nil {
		return nil, noFiles(name)
	}
	return fs.ReadDir(f.base, name)
}

func noFiles(name string) error { return fmt.Errorf("%s: no files were given to read it from", name) }

// Decode streams a text as UTF-8, without its byte-order mark. If files is a [Files], the text is taken
// to be in its encoding, and is recorded there under the name.
func Decode(files fs.FS, name string, text io.Reader) io.Reader {
	r := readerFor(files, name)
	r.start(name, text)
	return r
}

func readerFor(files fs.FS, name string) *reader {
	f, isFiles := files.(*Files)
	if !isFiles {
		return &reader{picked: func(Encoding, Basis) {}}
	}
	record := func(encoding Encoding, basis Basis) {
		f.record(Reading{File: name, Encoding: encoding, Basis: basis})
	}
	return &reader{named: f.named, picked: record}
}

func (f *Files) record(reading Reading) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if !f.seen[reading.File] {
		f.seen[reading.File] = true
		f.readings = append(f.readings, reading)
	}
}

// Readings returns the files so far that were not all ASCII, in the order of their reading.
func (f *Files) Readings() []Reading {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return slices.Clone(f.readings)
}

// Doubts returns the readings so far that may be wrong.
func (f *Files) Doubts() []Reading {
	return slices.DeleteFunc(f.Readings(), func(r Reading) bool { return r.Basis != Guessed && r.Basis != Overruled })
}

// Encode returns the bytes with which to write a text over a file that was read here, in that file's encoding.
// It fails where that could change what the file said. UTF-8 is written with no byte-order mark.
func (f *Files) Encode(name, text string) (string, error) {
	readings := f.Readings()
	i := slices.IndexFunc(readings, func(r Reading) bool { return r.File == name })
	if i < 0 {
		return text, nil
	}

	encoding := readings[i].Encoding
	switch {
	case readings[i].Basis == Guessed:
		return "", errors.New("it is not UTF-8, and writing it by a guess could destroy its text")
	case encoding == plainUTF8:
		return text, nil
	case strings.ContainsRune(text, utf8.RuneError):
		return "", fmt.Errorf("it has bytes that are not %s", encoding.Name)
	case encoding.codec == unicode.UTF8BOM:
		return text, nil
	}

	encoded, err := encoding.codec.NewEncoder().String(text)
	if err != nil {
		return "", fmt.Errorf("%s lacks a character of the new text", encoding.Name)
	}
	return encoded, nil
}

// Caveats words the doubts for a report: one for each basis, however many files it has.
func (f *Files) Caveats() []schema.Caveat {
	var caveats []schema.Caveat
	for _, basis := range []Basis{Guessed, Overruled} {
		alike := slices.DeleteFunc(f.Readings(), func(r Reading) bool { return r.Basis != basis })
		if len(alike) == 0 {
			continue
		}

		what := "the encoding of " + alike[0].File
		if len(alike) > 1 {
			what += fmt.Sprintf(" and %d more", len(alike)-1)
		}
		caveats = append(caveats, schema.Caveat{What: what, Why: option.WithFlags(alike[0].doubt()), Topic: schema.AboutEncoding})
	}
	return caveats
}

// Explain adds to an error that a file may have been read in the wrong encoding, if one may.
func (f *Files) Explain(err error) error {
	doubts := f.Doubts()
	if err == nil || len(doubts) == 0 {
		return err
	}
	last := doubts[len(doubts)-1]
	return fmt.Errorf("%w\n%s: %w", err, last.File, last.doubt())
}

func (r Reading) doubt() error {
	if r.Basis == Overruled {
		const advice = "for one side alone, give --source-encoding or --target-encoding"
		return option.Errorf("it is valid UTF-8, yet was read as %s, as %s says; %s", r.Encoding.Name, option.Encoding, advice)
	}
	return option.Errorf("%s is a guess, so names and labels may be misread; give %s", r.Encoding.Name, option.Encoding)
}
