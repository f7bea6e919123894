// Package textfile turns text, in the encoding that it was saved in, into UTF-8.
package textfile

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const (
	window = 256 << 10
	// MaxSize bounds the files that are read whole. DDL is streamed instead.
	MaxSize = 64 << 20
)

// NewReader decodes UTF-8, UTF-16, UTF-32, GBK and Windows-1252, and drops a byte-order mark.
func NewReader(r io.Reader) io.Reader {
	in := bufio.NewReaderSize(r, window)
	head, _ := in.Peek(1024) // a read error comes back on the first Read
	if wide := wideEncoding(head); wide != nil {
		return wide.NewDecoder().Reader(in)
	}
	// "???" is what a mark becomes when a tool saves it in a legacy encoding.
	if bytes.HasPrefix(head, []byte("\xef\xbb\xbf")) || bytes.HasPrefix(head, []byte("???")) {
		_, _ = in.Discard(3) // the bytes were just peeked
	}
	dump := bytes.Contains(head, []byte("MySQL dump")) || bytes.Contains(head, []byte("MariaDB dump"))
	return &lazyReader{in: in, binaryRows: dump && bytes.Contains(head, []byte("SET NAMES utf8"))}
}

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
	switch {
	case name == "-" && stdin != nil:
		return readAll("stdin", stdin)
	case files == nil:
		return "", fmt.Errorf("%s: no files were given to read it from", name)
	}
	return Read(files, name)
}

func readAll(name string, file io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(NewReader(file), MaxSize+1))
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	if len(text) > MaxSize {
		return "", fmt.Errorf("%s is larger than the limit of %d MiB", name, MaxSize>>20)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(text)), nil
}

func wideEncoding(head []byte) encoding.Encoding {
	has := func(prefix string) bool { return bytes.HasPrefix(head, []byte(prefix)) }
	if has("\xff\xfe\x00\x00") || has("\x00\x00\xfe\xff") {
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	}
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case has("\xff\xfe"), !has("\xfe\xff") && zeros[1] > len(head)/8 && zeros[1] > 2*zeros[0]:
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case has("\xfe\xff"), zeros[0] > len(head)/8 && zeros[0] > 2*zeros[1]:
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// lazyReader passes ASCII through and picks an encoding at the first other
// byte, so a stream of any length is judged by the part that can tell.
type lazyReader struct {
	in         *bufio.Reader
	decoded    io.Reader
	binaryRows bool // a UTF-8 dump may hold BLOBs, whose bytes say nothing of the encoding
	sawRows    bool
	lastByte   byte
}

func (l *lazyReader) Read(p []byte) (int, error) {
	if l.decoded != nil {
		return l.decoded.Read(p)
	}
	ahead, err := l.in.Peek(window)
	if len(ahead) == 0 {
		return 0, err
	}
	l.sawRows = l.sawRows || l.binaryRows && bytes.Contains(ahead, []byte("\nINSERT INTO"))
	plain := 0
	for plain < min(len(ahead), len(p)) && ahead[plain] < utf8.RuneSelf {
		plain++
	}
	if plain > 0 || len(p) == 0 {
		l.lastByte = ahead[max(plain-1, 0)]
		return l.in.Read(p[:plain])
	}
	switch {
	case l.sawRows || mostlyUTF8(ahead):
		l.decoded = l.in
	case looksChinese(l.lastByte, ahead):
		l.decoded = simplifiedchinese.GB18030.NewDecoder().Reader(l.in)
	default:
		l.decoded = charmap.Windows1252.NewDecoder().Reader(l.in)
	}
	return l.decoded.Read(p)
}

func mostlyUTF8(text []byte) bool {
	var good, bad int
	for len(text) > 0 && (utf8.FullRune(text) || len(text) < window && good == 0) {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			bad++
		} else if size > 1 {
			good++
		}
		text = text[size:]
	}
	return bad == 0 || good > 4*bad
}

// looksChinese weighs pairs of high bytes against high bytes that stand alone
// or inside a Latin word, as in "café" and "Größe".
func looksChinese(before byte, text []byte) bool {
	letter := func(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }
	var chinese, latin int
	for i := 0; i < len(text); i++ {
		if text[i] >= 0x80 {
			if i+2 < len(text) && text[i+1] >= 0x80 && (!letter(before) || !letter(text[i+2])) {
				chinese++
				i++
			} else {
				latin++
			}
		}
		before = text[i]
	}
	return chinese > latin
}
