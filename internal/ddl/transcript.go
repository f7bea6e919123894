package ddl

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Line is a line of a transcript, without its end.
type Line struct {
	Number int
	Text   string
}

// Transcript turns what a client has printed, with its prompts and headings, into a script.
type Transcript interface {
	Add(line Line)
	// End writes what has been held back.
	End()
}

// Rewrite receives the script that a transcript stands for.
type Rewrite struct {
	text bytes.Buffer
	// lines counts those that have been written.
	lines  int
	faults []change.Statement
}

// Keep writes a line under its own number. The lines that were passed over become empty.
func (r *Rewrite) Keep(line Line) {
	for ; r.lines < line.Number-1; r.lines++ {
		r.text.WriteByte('\n')
	}
	r.text.WriteString(line.Text)
	r.text.WriteByte('\n')
	r.lines += 1 + strings.Count(line.Text, "\n")
}

// Fail reports that the transcript cannot be trusted at a line.
func (r *Rewrite) Fail(line int, reason string) {
	r.FailIn(schema.Name{}, line, reason)
}

// FailIn is Fail for a fault in the definition of a table. The name is empty where the transcript does not show it.
func (r *Rewrite) FailIn(table schema.Name, line int, reason string) {
	r.faults = append(r.faults, change.Statement{Err: errors.New(reason), Table: table, Location: schema.Location{Line: line}})
}

var blockComment = regexp.MustCompile(`(?s)/\*.*?(\*/|$)`)

// readTranscript calls read with the script that a text stands for, which is usually the text itself.
func (s *Script) readTranscript(name string, text io.Reader, read func(string, io.Reader) error) error {
	const headSize = 8 << 10

	if s.Syntax.Transcript == nil {
		return read(name, text)
	}
	var head bytes.Buffer
	if _, err := io.CopyN(&head, text, headSize); err != nil {
		text = failedReader{err: err}
	}
	// A comment may show how the script is run.
	sample := strings.ReplaceAll(blockComment.ReplaceAllString(head.String(), "/**/"), "\r", "\n")
	text = io.MultiReader(&head, text)

	script := &transcriptReader{}
	script.transcript = s.Syntax.Transcript(sample, &script.Rewrite)
	if script.transcript == nil {
		return read(name, text)
	}
	script.scanner = bufio.NewScanner(text)
	script.scanner.Buffer(nil, maxStatementBytes)
	script.scanner.Split(scanAnyLines)

	readErr := read(name, script)
	for _, fault := range script.faults {
		fault.Location.File = name
		if err := s.Each(fault); err != nil {
			return err // it is the cause of what else went wrong
		}
	}
	return readErr
}

// failedReader repeats the error that ended a stream.
type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// transcriptReader streams the script that a transcript stands for.
type transcriptReader struct {
	Rewrite
	transcript Transcript
	scanner    *bufio.Scanner
	scanned    int
	err        error
}

func (r *transcriptReader) Read(p []byte) (int, error) {
	for r.text.Len() == 0 {
		switch {
		case r.err != nil:
			return 0, r.err
		case r.scanner.Scan():
			r.scanned++
			r.transcript.Add(Line{Number: r.scanned, Text: r.scanner.Text()})
		default:
			r.transcript.End()
			r.err = cmp.Or(r.scanner.Err(), io.EOF)
		}
	}
	return r.text.Read(p)
}

// scanAnyLines is bufio.ScanLines that also ends a line at a lone carriage return, as the lexer does.
func scanAnyLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	if isLoneReturn := end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n'; isLoneReturn {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}
