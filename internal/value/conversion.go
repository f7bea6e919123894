package value

import (
	"bytes"
	"sync"
	"unicode"
)

// conversion is what happens to one set's characters in another.
type conversion struct {
	lost    rune // a character that the target lacks; 0 if all convert
	garbled rune // a character whose bytes differ; 0 if none does
	classes []widthClass
}

// widthClass stands for all the characters that take so many bytes on each side.
type widthClass struct {
	sourceWidth int64
	targetWidth int64
	sample      rune
}

type charsetPair struct{ source, target *Charset }

// conversions maps a charsetPair to its *conversion, which can take 65,000 encodings to find.
var conversions sync.Map

// familiarCharacters are tried first, so that examples are characters that people recognize.
const familiarCharacters = "x汉é€😀中Жあｱ한กłΩ"

// The characters that are tried when the familiar ones are not enough: the BMP, from after the controls up to the specials.
const (
	firstAfterControls = 0xA0
	firstSpecial       = 0xFFF0
)

// Garbled returns a character whose bytes, copied unconverted, mean something
// else in the other set; "" if there is none.
func Garbled(from, to *Charset) string {
	garbled := conversionOf(from, to).garbled
	if garbled == 0 {
		return ""
	}
	return string(garbled)
}

func conversionOf(source, target *Charset) *conversion {
	pair := charsetPair{source: source, target: target}
	if known, ok := conversions.Load(pair); ok {
		return known.(*conversion)
	}

	converted := &conversion{}
	for _, char := range familiarCharacters {
		converted.try(char, pair)
	}
	// Between the Unicode forms the familiar characters already cover every width.
	bothUnicode := source.isUnicodeForm && target.isUnicodeForm
	if source != target && !bothUnicode {
		for char := rune(firstAfterControls); char < firstSpecial; char++ {
			if unicode.IsGraphic(char) {
				converted.try(char, pair)
			}
		}
	}

	conversions.Store(pair, converted)
	return converted
}

// try converts one character, and records whatever it is the first to show.
func (c *conversion) try(char rune, pair charsetPair) {
	before := pair.source.encode(char)
	if before == nil {
		return
	}
	after := pair.target.encode(char)

	if c.garbled == 0 && !bytes.Equal(before, after) {
		c.garbled = char
	}
	if after == nil {
		if c.lost == 0 {
			c.lost = char
		}
		return
	}

	class := widthClass{sourceWidth: int64(len(before)), targetWidth: int64(len(after)), sample: char}
	for _, known := range c.classes {
		if known.sameAs(class) {
			return
		}
	}
	c.classes = append(c.classes, class)
}

// sameAs keeps characters beyond the BMP in classes of their own, since they are rarer.
func (w widthClass) sameAs(other widthClass) bool {
	samePlanes := (w.sample > lastInBMP) == (other.sample > lastInBMP)
	return samePlanes && w.sourceWidth == other.sourceWidth && w.targetWidth == other.targetWidth
}
