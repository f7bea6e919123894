package textfile

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
)

const (
	// headSize is how much is looked at before any text is passed on.
	headSize = 1024
	// windowSize is how much is looked at to choose between UTF-8, GBK and Windows-1252.
	windowSize = 256 << 10
)

const (
	utf8Mark = "\xef\xbb\xbf"
	// mangledMark is what a byte-order mark becomes when a tool saves it in a legacy encoding.
	mangledMark = "???"
)

// NewReader decodes UTF-8, UTF-16, UTF-32, GBK and Windows-1252, and drops a byte-order mark.
func NewReader(r io.Reader) io.Reader {
	in := bufio.NewReaderSize(r, windowSize)
	head, _ := in.Peek(headSize) // a failing reader fails again on the first Read
	if wide := wideEncoding(head); wide != nil {
		return wide.NewDecoder().Reader(in)
	}

	if hasPrefix(head, utf8Mark) || hasPrefix(head, mangledMark) {
		_, _ = in.Discard(len(utf8Mark)) // the bytes were just peeked
	}
	return &lazyReader{in: in, isUTF8Dump: isUTF8Dump(head)}
}

// isUTF8Dump knows the head of a file from mysqldump or mariadb-dump that says it is UTF-8.
func isUTF8Dump(head []byte) bool {
	isDump := bytes.Contains(head, []byte("MySQL dump")) || bytes.Contains(head, []byte("MariaDB dump"))
	return isDump && bytes.Contains(head, []byte("SET NAMES utf8"))
}

// lazyReader passes ASCII through and picks an encoding at the first other
// byte, so a stream of any length is judged by the part that can tell.
type lazyReader struct {
	in *bufio.Reader
	// decoded is nil until the encoding is picked.
	decoded io.Reader
	// lastByte is the one that was passed on last.
	lastByte byte

	isUTF8Dump bool
	// sawRows is set at a UTF-8 dump's first INSERT. Its BLOBs are raw bytes, which say nothing of the encoding.
	sawRows bool
}

func (l *lazyReader) Read(p []byte) (int, error) {
	if l.decoded != nil {
		return l.decoded.Read(p)
	}

	ahead, err := l.in.Peek(windowSize)
	if len(ahead) == 0 {
		return 0, err
	}
	if len(p) == 0 {
		return 0, nil
	}
	if l.isUTF8Dump && !l.sawRows {
		l.sawRows = bytes.Contains(ahead, []byte("\nINSERT INTO"))
	}

	ascii := asciiPrefixLength(ahead[:min(len(ahead), len(p))])
	if ascii > 0 {
		l.lastByte = ahead[ascii-1]
		return l.in.Read(p[:ascii])
	}

	l.decoded = l.pickDecoder(ahead)
	return l.decoded.Read(p)
}

func (l *lazyReader) pickDecoder(ahead []byte) io.Reader {
	switch {
	case l.sawRows || isMostlyUTF8(ahead):
		return l.in
	case looksChinese(l.lastByte, ahead):
		return simplifiedchinese.GB18030.NewDecoder().Reader(l.in)
	default:
		return charmap.Windows1252.NewDecoder().Reader(l.in)
	}
}

func asciiPrefixLength(text []byte) int {
	for i, b := range text {
		if b >= utf8.RuneSelf {
			return i
		}
	}
	return len(text)
}
