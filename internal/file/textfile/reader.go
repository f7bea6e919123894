package textfile

import (
	"bufio"
	"bytes"
	"io"
	"regexp"
	"unicode/utf8"

	"github.com/driftcheck/driftcheck/internal/file/archive"
)

const (
	// headSize is how much is looked at before any text is passed on.
	headSize = 1024
	// windowSize is how much is looked at from the first byte that is not ASCII.
	windowSize = 256 << 10
)

// mangledMark is what a byte-order mark becomes when a tool saves it in a legacy encoding.
const mangledMark = "???"

// utf8Dump is how a file from mysqldump or mariadb-dump says that it is UTF-8.
var utf8Dump = regexp.MustCompile(`(?s)(MySQL|MariaDB) dump.*SET NAMES utf8|/\*!\d+ SET (NAMES|character_set_client =) utf8`)

// rowsStart is how such a dump starts a table's rows.
const rowsStart = "\nINSERT "

// Basis says why a file was read in its encoding.
type Basis int

// The bases.
const (
	// Evident is a byte-order mark, valid UTF-8, or a dump's own word.
	Evident Basis = iota
	// Named is the user's word.
	Named
	// Overruled is the user's word, on a file that is valid UTF-8.
	Overruled
	// Guessed is the detection library's.
	Guessed
)

// reader passes ASCII through and picks an encoding at the first other
// byte, so a stream of any length is judged by the part that can tell.
type reader struct {
	in *bufio.Reader
	// named is the encoding that the user gave, if any.
	named Encoding
	// prefersUTF8 is set for a format that is UTF-8 by its definition. There the named encoding only replaces a guess.
	prefersUTF8 bool
	// picked is told the encoding, unless the text is all ASCII.
	picked func(Encoding, Basis)

	// decoded is nil until the encoding is picked.
	decoded io.Reader
	// A dump writes its BLOBs raw. So one that says it is UTF-8, and has rows, is taken at its word.
	saysUTF8 bool
	hasRows  bool
}

// start unpacks the text if need be, and picks an encoding if the head of the text tells it.
func (r *reader) start(name string, text io.Reader) {
	r.in = bufio.NewReaderSize(archive.NewReader(name, text), windowSize)
	head, _ := r.in.Peek(headSize) // a failing reader fails again on the first Read

	if encoding := marked(head); encoding.isKnown() {
		r.use(encoding, Evident)
		return
	}
	isJSON := bytes.HasPrefix(bytes.TrimSpace(head), []byte("{"))
	r.prefersUTF8 = r.prefersUTF8 || isJSON

	// Each ASCII character of UTF-16 and UTF-32 has a zero byte, which no other text has.
	hasZero := bytes.IndexByte(head, 0) >= 0
	if r.named.isKnown() && !r.named.keepsASCII() && (hasZero || !r.prefersUTF8) {
		r.use(r.named, Named)
		return
	}
	if hasZero {
		if encoding := guessWide(head); encoding.isKnown() {
			r.use(encoding, Guessed)
			return
		}
	}

	r.saysUTF8 = utf8Dump.Match(head)
	if bytes.HasPrefix(head, []byte(mangledMark)) {
		_, _ = r.in.Discard(len(mangledMark)) // the bytes were just peeked
	}
}

func (r *reader) use(encoding Encoding, basis Basis) {
	r.decoded = r.in
	if encoding != plainUTF8 {
		r.decoded = encoding.codec.NewDecoder().Reader(r.in)
	}
	r.picked(encoding, basis)
}

func (r *reader) Read(p []byte) (int, error) {
	if r.decoded != nil {
		return r.decoded.Read(p)
	}

	ahead, err := r.in.Peek(windowSize)
	if len(ahead) == 0 {
		return 0, err
	}
	if len(p) == 0 {
		return 0, nil
	}

	ascii := asciiPrefixLength(ahead[:min(len(ahead), len(p))])
	if ascii == 0 {
		r.use(r.pick(ahead))
		return r.decoded.Read(p)
	}
	r.lookForRows(ahead[:min(len(ahead), ascii+len(rowsStart))])
	return r.in.Read(p[:ascii])
}

func (r *reader) lookForRows(text []byte) {
	if r.saysUTF8 && !r.hasRows {
		r.hasRows = bytes.Contains(text, []byte(rowsStart))
	}
}

func (r *reader) pick(ahead []byte) (Encoding, Basis) {
	r.lookForRows(ahead)
	isUTF8 := utf8.Valid(withoutCutCharacter(ahead))
	isNamed := r.named.isKnown()

	switch {
	case isUTF8 && (!isNamed || r.prefersUTF8 || r.named == plainUTF8):
		return plainUTF8, Evident
	case isUTF8:
		return r.named, Overruled
	case isNamed:
		return r.named, Named
	case r.hasRows:
		return plainUTF8, Evident
	default:
		return guess(ahead), Guessed
	}
}

// withoutCutCharacter drops the last character of a full window, which may have only its first bytes in it.
func withoutCutCharacter(window []byte) []byte {
	if len(window) < windowSize {
		return window
	}
	end := len(window) - 1
	for end > len(window)-utf8.UTFMax && !utf8.RuneStart(window[end]) {
		end--
	}
	return window[:end]
}

func asciiPrefixLength(text []byte) int {
	for i, b := range text {
		if b >= utf8.RuneSelf {
			return i
		}
	}
	return len(text)
}
