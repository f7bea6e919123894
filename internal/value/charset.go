package value

import (
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// Charset is a repertoire of characters and the bytes that each takes. There is
// one value for each, so pointers can be compared. Each dialect has its own names for them.
type Charset struct {
	// MaxWidth is the most bytes that a character takes.
	MaxWidth int

	// name is frozen: it is hashed into stored fingerprints. Nothing is looked up by it.
	name          string
	encode        encoder
	isUnicodeForm bool
}

// The forms of Unicode.
var (
	UTF8    = unicodeForm("utf8mb4", 4, encodeUTF8)
	UTF16   = unicodeForm("utf16", 4, encodeUTF16)
	UTF16LE = unicodeForm("utf16le", 4, encodeUTF16)
	UTF32   = unicodeForm("utf32", 4, encodeUTF32)
	// BMP is UTF-8 without the characters that take four bytes.
	BMP = unicodeForm("utf8mb3", 3, upTo(lastInBMP, encodeUTF8))
	// UCS2 is UTF-16 without the characters that take four bytes.
	UCS2 = unicodeForm("ucs2", 2, upTo(lastInBMP, encodeUTF16))
	// CESU8 stores a character beyond the BMP as two of three bytes each.
	CESU8 = unicodeForm("UTF8", 3, encodeCESU8)
)

// The sets with one byte for each character.
var (
	ASCII       = &Charset{name: "ascii", MaxWidth: 1, encode: upTo(unicode.MaxASCII, encodeUTF8)}
	Latin1      = singleByte("WE8ISO8859P1", charmap.ISO8859_1)
	Latin9      = singleByte("WE8ISO8859P15", charmap.ISO8859_15)
	Windows1252 = singleByte("latin1", charmap.Windows1252)
	Latin2      = singleByte("latin2", charmap.ISO8859_2)
	Windows1250 = singleByte("cp1250", charmap.Windows1250)
	Windows1251 = singleByte("cp1251", charmap.Windows1251)
	ISOCyrillic = singleByte("CL8ISO8859P5", charmap.ISO8859_5)
	KOI8R       = singleByte("koi8r", charmap.KOI8R)
	KOI8U       = singleByte("koi8u", charmap.KOI8U)
	CodePage866 = singleByte("cp866", charmap.CodePage866)
	CodePage850 = singleByte("cp850", charmap.CodePage850)
	ISOGreek    = singleByte("greek", charmap.ISO8859_7)
	Windows1253 = singleByte("EL8MSWIN1253", charmap.Windows1253)
	Latin5      = singleByte("latin5", charmap.ISO8859_9)
	Windows1254 = singleByte("TR8MSWIN1254", charmap.Windows1254)
	ISOHebrew   = singleByte("hebrew", charmap.ISO8859_8)
	Windows1255 = singleByte("IW8MSWIN1255", charmap.Windows1255)
	ISOArabic   = singleByte("AR8ISO8859P6", charmap.ISO8859_6)
	Windows1256 = singleByte("cp1256", charmap.Windows1256)
	Latin7      = singleByte("latin7", charmap.ISO8859_13)
	Windows1257 = singleByte("cp1257", charmap.Windows1257)
	Windows1258 = singleByte("VN8MSWIN1258", charmap.Windows1258)
	Windows874  = singleByte("tis620", charmap.Windows874)
)

// The East Asian sets.
var (
	GBK      = &Charset{name: "gbk", MaxWidth: 2, encode: encodeGBK}
	GB2312   = &Charset{name: "gb2312", MaxWidth: 2, encode: encodeGB2312}
	GB18030  = &Charset{name: "gb18030", MaxWidth: 4, encode: encoderOf(simplifiedchinese.GB18030)}
	Big5     = &Charset{name: "big5", MaxWidth: 2, encode: upTo(lastInBMP, encoderOf(traditionalchinese.Big5))}
	ShiftJIS = &Charset{name: "sjis", MaxWidth: 2, encode: encoderOf(japanese.ShiftJIS)}
	EUCJP    = &Charset{name: "ujis", MaxWidth: 3, encode: encoderOf(japanese.EUCJP)}
	EUCKR    = &Charset{name: "euckr", MaxWidth: 2, encode: encoderOf(korean.EUCKR)}
)

func unicodeForm(name string, maxWidth int, encode encoder) *Charset {
	return &Charset{name: name, MaxWidth: maxWidth, encode: encode, isUnicodeForm: true}
}

func singleByte(name string, enc encoding.Encoding) *Charset {
	return &Charset{name: name, MaxWidth: 1, encode: encoderOf(enc)}
}

// NeutralName is what findings call the character set on an engine that has no name for it.
func (c *Charset) NeutralName() string { return c.name }

// Width returns the bytes that the text takes, or -1 if it cannot be encoded.
func (c *Charset) Width(text string) int {
	total := 0
	for _, char := range text {
		encoded := c.encode(char)
		if encoded == nil {
			return -1
		}
		total += len(encoded)
	}
	return total
}

// Repertoire lists every character of the set in the Basic Multilingual Plane, apart from NUL.
func (c *Charset) Repertoire() []rune {
	var chars []rune
	for char := rune(1); char <= lastInBMP; char++ {
		if !utf16.IsSurrogate(char) && c.encode(char) != nil {
			chars = append(chars, char)
		}
	}
	return chars
}
