package value

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"
)

// AsText returns the texts that a domain's values print as.
func (d Domain) AsText() Domain {
	// Padded, because a printed value has no trailing blanks for padding to hide.
	text := Domain{
		Family:  Text,
		Charset: ASCII,
		NoEmpty: true,
		NoNUL:   true,
		Padded:  true,
	}

	switch d.Family {
	case Text:
		return d
	case Binary:
		text.Bytes = d.Bytes
	case Enum, Set:
		text.Chars = max(int64(utf8.RuneCountInString(d.widest())), 1)
		for _, label := range d.Labels {
			// A set with no members prints as the empty string.
			if label == "" || d.Family == Set {
				text.NoEmpty = false
			}
			if ASCII.Width(label) < 0 {
				text.Charset = UTF8
			}
		}
	case JSON, XML, Array, Map, Struct, Opaque:
		text.Charset = cmp.Or(d.Charset, UTF8)
		text.Chars = d.Chars
	default:
		text.Chars = int64(len(d.widest()))
	}
	return text
}

// fitPrinted fits values that are not text into a target of text.
func (to *destination) fitPrinted(source, target Domain) []Loss {
	if source.Family == Enum || source.Family == Set {
		return to.fitLabelsAsText(source, target)
	}

	// fitText's examples are any text. They have to be values of the source.
	losses := to.fitText(source.AsText(), target)
	for i := range losses {
		loss := &losses[i]
		widest := source.widest()
		switch {
		case loss.Aspect == Length && widest != "":
			loss.Example = widest
			loss.Detail = fmt.Sprintf("needs up to %d characters as text and has %d %s", len(widest), target.MaxChars(), to.place)
		case loss.Aspect == Length:
			loss.Example = source.longerThan(target.MaxChars())
		case loss.Aspect == Padding && source.Family == UUID:
			loss.Example = widest
		case source.Family == JSON:
			loss.Example = `"` + loss.Example + `"`
		}
	}
	return losses
}

// widest is the value that prints longest; "" if there is no such value.
func (d Domain) widest() string {
	const mostBitsPrinted = 1 << 20
	switch d.Family {
	case Number:
		return d.widestNumber()
	case Float:
		if d.Mantissa == SingleMantissa {
			return "-1.17549435e-38"
		}
		return "-2.2250738585072014e-308"
	case Bool:
		return "1"
	case Bits:
		return strings.Repeat("1", int(min(d.Chars, mostBitsPrinted)))
	case Timestamp, Time, UUID:
		return d.sample()
	case Interval:
		return "-177000000 years -11 mons -2000000000 days -23:59:59.999999"
	case Set:
		return strings.Join(d.Labels, ",")
	case Enum:
		return longestLabel(d.Labels)
	}
	return ""
}

func (d Domain) widestNumber() string {
	switch {
	case d.Max == nil:
		return ""
	case d.Scale == AnyScale:
		return "-9." + strings.Repeat("9", max(d.Digits-1, 1)) + "E-100"
	}

	decimals := max(d.Scale, 0)
	low := d.Min.FloatString(decimals)
	high := d.Max.FloatString(decimals)
	if len(low) > len(high) {
		return low
	}
	return high
}

func longestLabel(labels []string) string {
	longest := ""
	for _, label := range labels {
		if utf8.RuneCountInString(label) > utf8.RuneCountInString(longest) {
			longest = label
		}
	}
	return longest
}

// longerThan gives a value that prints in more than so many characters.
func (d Domain) longerThan(chars int64) string {
	switch {
	case d.Family == Number || d.Family == Bits:
		return repeated("1", chars+1)
	case d.Family == JSON && chars <= longestExample:
		return `"` + repeated("x", chars) + `"`
	}
	return fmt.Sprintf("any value longer than %d characters", chars)
}
