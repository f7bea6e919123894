package value

import (
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
)

// lastInBMP ends the Basic Multilingual Plane, the characters that take one UTF-16 unit.
const lastInBMP = 0xFFFF

// encoder gives a character's bytes, or nil for one outside the repertoire.
type encoder func(rune) []byte

func encoderOf(enc encoding.Encoding) encoder {
	return func(char rune) []byte {
		encoded, err := enc.NewEncoder().Bytes(encodeUTF8(char))
		if err != nil {
			return nil
		}
		return encoded
	}
}

// upTo cuts a repertoire off after a character.
func upTo(last rune, encode encoder) encoder {
	return func(char rune) []byte {
		if char > last {
			return nil
		}
		return encode(char)
	}
}

func encodeUTF8(char rune) []byte { return utf8.AppendRune(nil, char) }

func encodeUTF16(char rune) []byte {
	var encoded []byte
	for _, unit := range utf16.AppendRune(nil, char) {
		encoded = binary.BigEndian.AppendUint16(encoded, unit)
	}
	return encoded
}

func encodeUTF32(char rune) []byte { return binary.BigEndian.AppendUint32(nil, uint32(char)) }

// encodeCESU8 writes each of a character's two surrogates in UTF-8's three-byte form.
func encodeCESU8(char rune) []byte {
	if char <= lastInBMP {
		return encodeUTF8(char)
	}
	const (
		leadOfThree  = 0b1110_0000
		continuation = 0b1000_0000
		sixBits      = 0b0011_1111
	)
	var encoded []byte
	for _, unit := range utf16.AppendRune(nil, char) {
		encoded = append(encoded,
			leadOfThree|byte(unit>>12),
			continuation|byte(unit>>6)&sixBits,
			continuation|byte(unit)&sixBits)
	}
	return encoded
}

var encodeCodePage936 = encoderOf(simplifiedchinese.GBK)

// encodeGBK leaves out the one-byte euro, which is Windows' addition.
func encodeGBK(char rune) []byte {
	if char == '€' {
		return nil
	}
	return encodeCodePage936(char)
}

// encodeGB2312 keeps the block of GBK's two-byte codes that GBK took over from GB 2312.
func encodeGB2312(char rune) []byte {
	const (
		firstByte    = 0xA1
		lastLeadByte = 0xF7
	)
	encoded := encodeGBK(char)
	if len(encoded) != 2 {
		return encoded
	}
	inBlock := encoded[0] >= firstByte && encoded[0] <= lastLeadByte && encoded[1] >= firstByte
	if !inBlock {
		return nil
	}
	return encoded
}
