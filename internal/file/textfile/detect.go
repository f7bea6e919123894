package textfile

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// The byte-order marks of the wide encodings.
const (
	utf32LittleMark = "\xff\xfe\x00\x00"
	utf32BigMark    = "\x00\x00\xfe\xff"
	utf16LittleMark = "\xff\xfe"
	utf16BigMark    = "\xfe\xff"
)

// validPerInvalid is how many UTF-8 characters outweigh one stray byte.
const validPerInvalid = 4

func hasPrefix(text []byte, prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) }

// wideEncoding returns UTF-16 or UTF-32 if the head of a file is in one, and nil otherwise.
func wideEncoding(head []byte) encoding.Encoding {
	littleEndian := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	bigEndian := unicode.UTF16(unicode.BigEndian, unicode.UseBOM)

	switch {
	case hasPrefix(head, utf32LittleMark), hasPrefix(head, utf32BigMark):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM) // the mark decides the order
	case hasPrefix(head, utf16LittleMark):
		return littleEndian
	case hasPrefix(head, utf16BigMark):
		return bigEndian
	}

	// With no mark, UTF-16 shows in the zero byte that each ASCII character has.
	var evenZeros, oddZeros int
	for i, b := range head {
		switch {
		case b != 0:
		case i%2 == 0:
			evenZeros++
		default:
			oddZeros++
		}
	}
	enough := len(head) / 8
	switch {
	case oddZeros > enough && oddZeros > 2*evenZeros:
		return littleEndian
	case evenZeros > enough && evenZeros > 2*oddZeros:
		return bigEndian
	}
	return nil
}

func isMostlyUTF8(text []byte) bool {
	var valid, invalid int
	for len(text) > 0 {
		// A character that is cut off at the end counts against a text only if nothing speaks for it.
		if valid > 0 && !utf8.FullRune(text) {
			break
		}

		r, size := utf8.DecodeRune(text)
		switch {
		case size > 1:
			valid++
		case r == utf8.RuneError:
			invalid++
		}
		text = text[size:]
	}
	return invalid == 0 || valid > validPerInvalid*invalid
}

// looksChinese weighs pairs of high bytes against high bytes that stand alone
// or inside a Latin word, as in "café" and "Größe".
func looksChinese(previous byte, text []byte) bool {
	var chinese, latin int
	for i := 0; i < len(text); i++ {
		isPair := i+2 < len(text) && text[i+1] >= utf8.RuneSelf
		switch {
		case text[i] < utf8.RuneSelf:
		case !isPair, isASCIILetter(previous) && isASCIILetter(text[i+2]):
			latin++
		default:
			chinese++
			i++
		}
		previous = text[i]
	}
	return chinese > latin
}

func isASCIILetter(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }
