package value

import (
	"cmp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// Charset is a repertoire of characters and the bytes that each takes.
type Charset struct {
	// Oracle, MySQL and Postgres are its names there; empty where it has none.
	Oracle, MySQL, Postgres string
	// MaxWidth is the most bytes that a character takes.
	MaxWidth int
	// encode returns nil for a character outside the repertoire.
	encode func(rune) []byte
}

// The character sets that dialects name directly.
var (
	UTF8  = &Charset{"AL32UTF8", "utf8mb4", "UTF8", 4, func(r rune) []byte { return utf8.AppendRune(nil, r) }}
	UTF16 = &Charset{"AL16UTF16", "utf16", "", 4, encodeUTF16}
	ASCII = &Charset{"US7ASCII", "ascii", "", 1, upTo(unicode.MaxASCII, UTF8.encode)}
	// BMP is UTF-8 without the characters that take four bytes.
	BMP = &Charset{"", "utf8mb3", "", 3, upTo(0xFFFF, UTF8.encode)}
)

var charsets = []*Charset{UTF8, UTF16, ASCII, BMP,
	{"UTF8", "", "", 3, encodeCESU},
	{"", "ucs2", "", 2, upTo(0xFFFF, encodeUTF16)},
	{"", "utf16le", "", 4, encodeUTF16},
	{"", "utf32", "", 4, func(r rune) []byte { return []byte{0, byte(r >> 16), byte(r >> 8), byte(r)} }},
	{"WE8ISO8859P1", "", "LATIN1", 1, encoder(charmap.ISO8859_1)},
	{"WE8ISO8859P15", "", "LATIN9", 1, encoder(charmap.ISO8859_15)},
	{"WE8MSWIN1252", "latin1", "WIN1252", 1, encoder(charmap.Windows1252)},
	{"EE8ISO8859P2", "latin2", "LATIN2", 1, encoder(charmap.ISO8859_2)},
	{"EE8MSWIN1250", "cp1250", "WIN1250", 1, encoder(charmap.Windows1250)},
	{"CL8MSWIN1251", "cp1251", "WIN1251", 1, encoder(charmap.Windows1251)},
	{"CL8ISO8859P5", "", "ISO_8859_5", 1, encoder(charmap.ISO8859_5)},
	{"CL8KOI8R", "koi8r", "KOI8R", 1, encoder(charmap.KOI8R)},
	{"CL8KOI8U", "koi8u", "KOI8U", 1, encoder(charmap.KOI8U)},
	{"RU8PC866", "cp866", "WIN866", 1, encoder(charmap.CodePage866)},
	{"WE8PC850", "cp850", "", 1, encoder(charmap.CodePage850)},
	{"EL8ISO8859P7", "greek", "ISO_8859_7", 1, encoder(charmap.ISO8859_7)},
	{"EL8MSWIN1253", "", "WIN1253", 1, encoder(charmap.Windows1253)},
	{"WE8ISO8859P9", "latin5", "LATIN5", 1, encoder(charmap.ISO8859_9)},
	{"TR8MSWIN1254", "", "WIN1254", 1, encoder(charmap.Windows1254)},
	{"IW8ISO8859P8", "hebrew", "ISO_8859_8", 1, encoder(charmap.ISO8859_8)},
	{"IW8MSWIN1255", "", "WIN1255", 1, encoder(charmap.Windows1255)},
	{"AR8ISO8859P6", "", "ISO_8859_6", 1, encoder(charmap.ISO8859_6)},
	{"AR8MSWIN1256", "cp1256", "WIN1256", 1, encoder(charmap.Windows1256)},
	{"BLT8ISO8859P13", "latin7", "LATIN7", 1, encoder(charmap.ISO8859_13)},
	{"BLT8MSWIN1257", "cp1257", "WIN1257", 1, encoder(charmap.Windows1257)},
	{"VN8MSWIN1258", "", "WIN1258", 1, encoder(charmap.Windows1258)},
	{"TH8TISASCII", "tis620", "WIN874", 1, encoder(charmap.Windows874)},
	{"ZHS16GBK", "gbk", "GBK", 2, encodeGBK},
	{"ZHS16CGB231280", "gb2312", "EUC_CN", 2, encodeGB2312},
	{"ZHS32GB18030", "gb18030", "GB18030", 4, encoder(simplifiedchinese.GB18030)},
	{"ZHT16MSWIN950", "big5", "BIG5", 2, upTo(0xFFFF, encoder(traditionalchinese.Big5))},
	{"JA16SJIS", "sjis", "SJIS", 2, encoder(japanese.ShiftJIS)},
	{"JA16EUC", "ujis", "EUC_JP", 3, encoder(japanese.EUCJP)},
	{"KO16MSWIN949", "euckr", "EUC_KR", 2, encoder(korean.EUCKR)},
}

var charsetAliases = map[string]string{
	"UTF-8": "AL32UTF8", "UNICODE": "AL32UTF8", "CP1252": "WIN1252", "WINDOWS-1252": "WIN1252", "ISO-8859-1": "WE8ISO8859P1",
	"CP936": "GBK", "CP932": "SJIS", "JA16SJISTILDE": "SJIS", "EUCJPMS": "UJIS", "JA16EUCTILDE": "UJIS",
	"ZHT16BIG5": "BIG5", "KO16KSC5601": "EUCKR",
}

// FindCharset looks a name up, first among one engine's own names, since UTF8
// and LATIN1 mean something else in each. It returns nil for an unknown name.
func FindCharset(name string, own func(*Charset) string) *Charset {
	if alias, ok := charsetAliases[strings.ToUpper(name)]; ok {
		name = alias
	}
	var other *Charset
	for _, c := range charsets {
		if strings.EqualFold(own(c), name) && name != "" {
			return c
		}
		for _, known := range []string{c.Oracle, c.MySQL, c.Postgres} {
			if other == nil && known != "" && strings.EqualFold(known, name) {
				other = c
			}
		}
	}
	return other
}

// Width returns the bytes that the text takes, or -1 if it cannot be encoded.
func (c *Charset) Width(text string) int {
	total := 0
	for _, r := range text {
		encoded := c.encode(r)
		if encoded == nil {
			return -1
		}
		total += len(encoded)
	}
	return total
}

// Repertoire lists every character of the set in Unicode's first plane.
func (c *Charset) Repertoire() []rune {
	var all []rune
	for r := rune(1); r <= 0xFFFF; r++ {
		if !utf16.IsSurrogate(r) && c.encode(r) != nil {
			all = append(all, r)
		}
	}
	return all
}

// growth is a class of characters that take the same room on both sides.
type growth struct {
	from, to int64
	sample   rune
}

// conversion is what happens to one set's characters in another.
type conversion struct {
	lost    rune // 0 if all convert
	garbled rune // a character whose bytes differ; 0 if none does
	growths []growth
}

var conversions sync.Map // [2]*Charset to *conversion

// samples come first, so that examples are characters that people recognise.
const samples = "x汉é€😀中Жあｱ한กłΩ"

func convert(from, to *Charset) *conversion {
	if known, ok := conversions.Load([2]*Charset{from, to}); ok {
		return known.(*conversion)
	}
	c := &conversion{}
	for _, r := range samples {
		c.note(r, from, to)
	}
	// Between the Unicode forms the samples already cover every width.
	if from != to && (from.Width("汉ก") < 0 || to.Width("汉ก") < 0 || from.MySQL == "gb18030" || to.MySQL == "gb18030") {
		for r := rune(0xA0); r < 0xFFF0; r++ {
			if unicode.IsGraphic(r) {
				c.note(r, from, to)
			}
		}
	}
	conversions.Store([2]*Charset{from, to}, c)
	return c
}

func (c *conversion) note(r rune, from, to *Charset) {
	before := from.encode(r)
	if before == nil {
		return
	}
	after := to.encode(r)
	if c.garbled == 0 && string(before) != string(after) {
		c.garbled = r
	}
	if after == nil {
		if c.lost == 0 {
			c.lost = r
		}
		return
	}
	class := growth{int64(len(before)), int64(len(after)), r}
	for _, g := range c.growths {
		if g.from == class.from && g.to == class.to && (g.sample > 0xFFFF) == (r > 0xFFFF) {
			return
		}
	}
	c.growths = append(c.growths, class)
}

// Garbled returns a character whose bytes, copied unconverted, mean something
// else in the other set; "" if there is none.
func Garbled(from, to *Charset) string {
	if r := convert(from, to).garbled; r != 0 {
		return string(r)
	}
	return ""
}

func encoder(e encoding.Encoding) func(rune) []byte {
	return func(r rune) []byte {
		encoded, err := e.NewEncoder().Bytes(utf8.AppendRune(nil, r))
		if err != nil {
			return nil
		}
		return encoded
	}
}

func upTo(last rune, encode func(rune) []byte) func(rune) []byte {
	return func(r rune) []byte {
		if r > last {
			return nil
		}
		return encode(r)
	}
}

func encodeUTF16(r rune) (encoded []byte) {
	for _, unit := range utf16.AppendRune(nil, r) {
		encoded = append(encoded, byte(unit>>8), byte(unit))
	}
	return encoded
}

// encodeCESU is Oracle's old UTF8, which stores an emoji as two surrogates.
func encodeCESU(r rune) (encoded []byte) {
	if r <= 0xFFFF {
		return utf8.AppendRune(nil, r)
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		encoded = append(encoded, 0xE0|byte(unit>>12), 0x80|byte(unit>>6)&0x3F, 0x80|byte(unit)&0x3F)
	}
	return encoded
}

// encodeGBK leaves out the one-byte euro, which is Windows' addition.
func encodeGBK(r rune) []byte {
	if r == '€' {
		return nil
	}
	return encoder(simplifiedchinese.GBK)(r)
}

func encodeGB2312(r rune) []byte {
	encoded := encodeGBK(r)
	if len(encoded) == 2 && (encoded[0] < 0xA1 || encoded[0] > 0xF7 || encoded[1] < 0xA1) {
		return nil
	}
	return encoded
}

// Collation is which differences a comparison of text ignores.
type Collation struct {
	Name                        string
	IgnoresCase, IgnoresAccents bool
	IgnoresTrailingBlanks       bool
}

// Collision returns two values that the source tells apart and the target does not.
func Collision(source, target Collation) (a, b string, grade Grade, found bool) {
	switch {
	case target.IgnoresCase && !source.IgnoresCase:
		return "a", "A", Rare, true
	case target.IgnoresAccents && !source.IgnoresAccents:
		return "e", "é", Rare, true
	case target.IgnoresTrailingBlanks && !source.IgnoresTrailingBlanks:
		return "a", "a ", Edge, true
	}
	return "", "", Edge, false
}

// AnyName is a name for the character set, for an engine that has none of its own.
func (c *Charset) AnyName() string { return cmp.Or(c.MySQL, c.Oracle) }
