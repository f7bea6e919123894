package value

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"
)

// hugeBytes is the size from which a value is an edge value.
const hugeBytes = 1<<30 - 16

func lengthGrade(limit int64) Grade {
	if limit >= hugeBytes {
		return Edge
	}
	return Ordinary
}

// room is how many characters of one width a domain holds; 0 is no limit.
func (d Domain) room(width int64) int64 {
	if d.Bytes == 0 {
		return d.Chars
	}
	byBytes := d.Bytes / width
	if byBytes == 0 {
		return -1
	}
	return min(byBytes, cmp.Or(d.Chars, byBytes))
}

// MaxChars is the most characters that a text holds; 0 is no limit.
func (d Domain) MaxChars() int64 { return d.room(int64(d.Charset.Width("x"))) }

// BytesIn is the most bytes that a value takes in a character set; 0 is no limit.
func (d Domain) BytesIn(to *Charset) (most int64) {
	if d.Family == Binary {
		return d.Bytes
	}
	for _, g := range convert(d.Charset, to).growths {
		most = max(most, d.room(g.from)*g.to)
	}
	return most
}

func fitText(s, t Domain) (losses []Loss) {
	c := convert(s.Charset, t.Charset)
	if c.lost != 0 && s.room(int64(s.Charset.Width(string(c.lost)))) >= 0 {
		losses = append(losses, Loss{Aspect: Repertoire, Grade: Ordinary, Example: string(c.lost),
			Detail: fmt.Sprintf("can hold characters such as %c that the target cannot encode", c.lost)})
	}
	if loss, found := overflow(s, t, c); found {
		losses = append(losses, loss)
	}
	if t.Padded && (!s.Padded || t.AnyBytes && s.MaxChars() < t.Bytes) {
		grade := Edge
		if t.AnyBytes {
			grade = Ordinary // filled with NUL bytes, which come back as part of the value
		}
		losses = append(losses, Loss{Aspect: Padding, Grade: grade, Example: "x ", Detail: "is padded to a fixed length on the target"})
	}
	if t.NoNUL && !s.NoNUL {
		losses = append(losses, Loss{Aspect: NULCharacter, Example: `\0`, Detail: "can hold NUL characters only on the source"})
	}
	return append(losses, emptyLoss(s, t)...)
}

// overflow finds the likeliest kind of character that makes a value too long.
func overflow(s, t Domain, c *conversion) (worst Loss, found bool) {
	for _, g := range c.growths {
		have, room := s.room(g.from), t.room(g.to)
		if have < 0 || !exceeds(have, room) {
			continue
		}
		room = max(room, 0)
		loss := Loss{Aspect: Expansion, Grade: lengthGrade(max(t.Bytes, t.Chars)), Example: repeated(string(g.sample), room+1)}
		switch {
		case g.sample < utf8.RuneSelf:
			loss.Aspect, loss.Detail = Length, limits(s.capacity(have), t.capacity(room))
			return loss, true
		case g.sample > 0xFFFF:
			loss.Grade = min(loss.Grade, Rare)
		}
		loss.Detail = fmt.Sprintf("holds %s like %c on the source and %d on the target, where each takes %d of its %d bytes",
			count(have, "character"), g.sample, room, g.to, t.Bytes)
		if !found || loss.Grade > worst.Grade {
			worst, found = loss, true
		}
	}
	return worst, found
}

func (d Domain) capacity(ascii int64) string {
	switch {
	case ascii >= hugeBytes:
		return fmt.Sprintf("%d GB", (ascii+16)>>30)
	case ascii == d.Bytes && ascii != d.Chars:
		return count(ascii, "byte")
	}
	return count(ascii, "character")
}

func fitBytes(s, t Domain) (losses []Loss) {
	limit := cmp.Or(t.Bytes, t.Chars)
	if exceeds(s.Bytes, limit) {
		losses = append(losses, Loss{Aspect: Length, Grade: lengthGrade(limit), Example: repeated("x", limit+1),
			Detail: limits(count(s.Bytes, "byte"), count(limit, "byte"))})
	}
	if shortest := map[bool]int64{true: s.Bytes, false: 1}[s.Padded]; t.Padded && shortest < limit {
		losses = append(losses, Loss{Aspect: Padding, Grade: Ordinary, Example: "x",
			Detail: "is filled with zero bytes to " + count(limit, "byte") + " on the target"})
	}
	return append(losses, emptyLoss(s, t)...)
}

func emptyLoss(s, t Domain) []Loss {
	if t.NoEmpty && !s.NoEmpty {
		return []Loss{{Aspect: Empty, Example: "''", Detail: "can be an empty string, which is NULL on the target"}}
	}
	return nil
}

// AsText returns the texts that a domain's values print as.
func (d Domain) AsText() Domain {
	text := Domain{Family: Text, Charset: ASCII, NoEmpty: true, NoNUL: true, Padded: true}
	switch d.Family {
	case Text:
		return d
	case Binary:
		text.Bytes = d.Bytes
	case Enum, Set:
		widest := d.widest()
		text.Chars = max(int64(utf8.RuneCountInString(widest)), 1)
		for _, label := range d.Labels {
			text.NoEmpty = text.NoEmpty && label != "" && d.Family == Enum
			if ASCII.Width(label) < 0 {
				text.Charset = UTF8
			}
		}
	case JSON, XML, Array, Map, Struct, Opaque:
		text.Charset, text.Chars = cmp.Or(d.Charset, UTF8), d.Chars
	default:
		text.Chars = int64(len(d.widest()))
	}
	return text
}

func fitPrinted(s, t Domain) []Loss {
	if s.Family == Enum || s.Family == Set {
		return fitLabelsAsText(s, t)
	}
	losses := fitText(s.AsText(), t)
	for i := range losses {
		if widest := s.widest(); losses[i].Aspect == Length && widest != "" {
			losses[i].Example = widest
			losses[i].Detail = fmt.Sprintf("needs up to %d characters as text and has %d on the target", len(widest), t.MaxChars())
		} else if losses[i].Aspect == Length {
			losses[i].Example = s.longerThan(t.MaxChars())
		} else if losses[i].Aspect == Padding && s.Family == UUID {
			losses[i].Example = widest
		} else if s.Family == JSON {
			losses[i].Example = `"` + losses[i].Example + `"`
		}
	}
	return losses
}

// zeroFilled finds a value that is shorter than a text type which fills up with NUL bytes.
func zeroFilled(values []string, t Domain) []Loss {
	for _, text := range values {
		if t.Padded && t.AnyBytes && int64(len(text)) < t.Bytes {
			return []Loss{{Aspect: Padding, Grade: Ordinary, Example: text, Detail: "is filled with zero bytes to " + count(t.Bytes, "byte") + " on the target"}}
		}
	}
	return nil
}

func fitLabelsAsText(s, t Domain) []Loss {
	values := s.Labels
	if s.Family == Set {
		values = []string{s.widest()}
	}
	for _, label := range values {
		width := int64(t.Charset.Width(label))
		if width < 0 {
			return []Loss{{Aspect: Repertoire, Grade: Ordinary, Example: label, Detail: "has the label '" + label + "', which the target cannot encode"}}
		}
		if label != "" && (exceeds(width, t.Bytes) || exceeds(int64(utf8.RuneCountInString(label)), t.Chars)) {
			return []Loss{{Aspect: Length, Grade: Ordinary, Example: label, Detail: "has the value '" + label + "', which is too long for the target"}}
		}
	}
	return append(zeroFilled(values, t), emptyLoss(s.AsText(), t)...)
}

// widest is the value that prints longest; "" if there is no such value.
func (d Domain) widest() string {
	switch d.Family {
	case Number:
		return d.widestNumber()
	case Float:
		if d.Mantissa == 24 {
			return "-1.17549435e-38"
		}
		return "-2.2250738585072014e-308"
	case Bool:
		return "1"
	case Bits:
		return strings.Repeat("1", int(min(d.Chars, 1<<20)))
	case Timestamp, Time, UUID:
		return d.sample()
	case Interval:
		return "-177000000 years -11 mons -2000000000 days -23:59:59.999999"
	case Set:
		return strings.Join(d.Labels, ",")
	case Enum:
		longest := ""
		for _, label := range d.Labels {
			if utf8.RuneCountInString(label) > utf8.RuneCountInString(longest) {
				longest = label
			}
		}
		return longest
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
	low, high := d.Min.FloatString(max(d.Scale, 0)), d.Max.FloatString(max(d.Scale, 0))
	if len(low) > len(high) {
		return low
	}
	return high
}

func (d Domain) longerThan(n int64) string {
	switch {
	case d.Family == Number || d.Family == Bits:
		return repeated("1", n+1)
	case d.Family == JSON && n <= 120:
		return `"` + strings.Repeat("x", int(n)) + `"`
	}
	return fmt.Sprintf("any value longer than %d characters", n)
}

// sample is a typical value.
func (d Domain) sample() string {
	switch d.Family {
	case Number, Float:
		if d.Max != nil && d.WholeDigits() < 3 {
			return Numeral(d.Max)
		}
		return "100"
	case Bool, Bits:
		return repeated("1", max(d.Chars, 1))
	case Timestamp:
		if !d.Clock {
			return sampleDate
		}
		return sampleDate + " " + d.sampleClock()
	case Time:
		if d.Hours > 0 {
			return fmt.Sprint("-", d.Hours-1, d.sampleClock()[2:])
		}
		return d.sampleClock()
	case Interval:
		return "1 day"
	case UUID:
		return "0b9d6f0e-52a1-4c35-9d0e-3f6f4b1c7a21"
	case JSON:
		return `{"a": 1}`
	case XML:
		return "<a/>"
	case Enum, Set:
		return d.widest()
	case Array:
		return "{" + d.Elements[0].Domain.sample() + "}"
	case Text:
		return "x"
	case Binary:
		return `\xff`
	}
	return "any value"
}
