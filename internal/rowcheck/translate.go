package rowcheck

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/driftcheck/driftcheck/internal/value"
)

// Take spells a value of its partner as the column's own server would print it. It reports whether the column can hold it whole.
func (c *Column) Take(partner *Column, text []byte) (own []byte, holds bool) {
	normal := partner.Normal(text)
	isEmpty := normal == nil && text != nil
	switch family := c.Domain.Family; {
	case isEmpty && !c.Domain.NoEmpty && (c.IsText() || family == value.Binary):
		return text, c.holdsText(text)
	case normal == nil:
		return nil, !c.NotNull
	case c.IsText(), family == value.Binary:
		own = c.spelling(partner, text, normal)
		return own, c.holdsText(own)
	case family == value.JSON:
		return text, json.Valid(text) && !bytes.Contains(text, []byte(`\u0000`))
	case family == value.Bits && c.Meaning == Number:
		return c.asBits(normal)
	}
	return normal, c.holds(string(normal))
}

// spelling is what a column of text or bytes keeps of a value.
func (c *Column) spelling(partner *Column, text, normal []byte) []byte {
	switch {
	case c.Meaning == UUID && c.Domain.Family == value.Binary:
		id, _ := hex.DecodeString(strings.ReplaceAll(string(normal), "-", "")) // it comes from a column of UUIDs
		return id
	case c.Meaning == Moment && partner.Domain.Clock && len(normal) == dateLength:
		return slices.Concat(normal, []byte(" 00:00:00"))
	case c.Meaning == JSON:
		return text
	}
	return normal
}

func (c *Column) asBits(normal []byte) (digits []byte, holds bool) {
	number, isNumber := new(big.Int).SetString(string(normal), 10)
	if !isNumber || number.Sign() < 0 {
		return nil, false
	}
	return fmt.Appendf(nil, "%0*b", c.Domain.Chars, number), c.Domain.Chars == 0 || int64(number.BitLen()) <= c.Domain.Chars
}

func (c *Column) holdsText(text []byte) bool {
	d := c.Domain
	size := int64(len(text))
	switch {
	case d.Family == value.Enum:
		return slices.Contains(d.Labels, string(text))
	case d.Family == value.Set:
		isUnknown := func(label string) bool { return label != "" && !slices.Contains(d.Labels, label) }
		return !slices.ContainsFunc(strings.Split(string(text), ","), isUnknown)
	case d.Family == value.Binary && d.Padded:
		return size == d.Bytes
	case d.Family == value.Binary, d.AnyBytes:
		return d.Bytes == 0 || size <= d.Bytes
	}
	return c.holdsCharacters(string(text))
}

func (c *Column) holdsCharacters(text string) bool {
	d := c.Domain
	if !utf8.ValidString(text) || d.NoNUL && strings.Contains(text, "\x00") {
		return false
	}
	size := len(text)
	if d.Charset != nil {
		size = d.Charset.Width(text)
	}
	isWithin := func(count int, limit int64) bool { return limit == 0 || int64(count) <= limit }
	return size >= 0 && isWithin(size, d.Bytes) && isWithin(utf8.RuneCountInString(text), d.Chars)
}

var (
	uuid  = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	clock = regexp.MustCompile(`^(-?\d+):[0-5]\d:[0-5]\d(\.\d+)?([+-][\d:]+)?$`)
)

// holds judges a normal form for a column that is neither text nor bytes.
func (c *Column) holds(normal string) bool {
	switch c.Meaning {
	case Number:
		return c.holdsNumber(normal)
	case Moment:
		return c.holdsMoment(normal)
	case Clock:
		return c.holdsClock(normal)
	case UUID:
		return uuid.MatchString(normal)
	}
	return true
}

func (c *Column) isInRange(number *big.Rat) bool {
	d := c.Domain
	return (d.Min == nil || number.Cmp(d.Min) >= 0) && (d.Max == nil || number.Cmp(d.Max) <= 0)
}

func (c *Column) holdsNumber(normal string) bool {
	d := c.Domain
	number, isNumber := parseNumber(normal)
	switch {
	case d.Family == value.Bool:
		return normal == "0" || normal == "1"
	case !isNumber:
		return d.NaN && (normal == "NaN" || strings.TrimPrefix(normal, "-") == "Infinity")
	case d.Family == value.Float && d.Scale == value.AnyScale:
		return string(c.normalFloat(normal, nil)) == normal
	case d.Scale == value.AnyScale:
		digits := len(strings.Trim(strings.ReplaceAll(normal, ".", ""), "-0"))
		return c.isInRange(number) && (d.Digits == 0 || digits <= d.Digits)
	}
	return c.isInRange(number) && number.Mul(number, value.Pow10(d.Scale)).IsInt()
}

func (c *Column) holdsMoment(normal string) bool {
	const lastPlainYear = 9999
	d := c.Domain
	at, err := parseMoment(normal)
	switch {
	case err != nil && strings.HasSuffix(normal, "infinity"):
		return d.Last.Year() > lastPlainYear
	case err != nil:
		return false
	case len(normal) > dateLength && !d.Clock, len(normal) > secondLength+len(".")+d.Fraction:
		return false
	case len(normal) > secondLength && d.Fraction == 0:
		return false
	}
	return !at.Before(d.First) && (d.Last.IsZero() || !at.Truncate(time.Second).After(d.Last))
}

func (c *Column) holdsClock(normal string) bool {
	const hoursOfDay = 23
	parts := clock.FindStringSubmatch(normal)
	if parts == nil {
		return false
	}
	hours, _ := strconv.ParseInt(strings.TrimPrefix(parts[1], "-"), 10, 64) // too many give the largest number
	isSigned := strings.HasPrefix(normal, "-")
	fitsHours := hours <= max(c.Domain.Hours, hoursOfDay) && (!isSigned || c.Domain.Hours > hoursOfDay+1)
	return fitsHours && len(strings.TrimPrefix(parts[2], ".")) <= c.Domain.Fraction
}

// Shown writes a value for a person.
func (c *Column) Shown(text []byte) string {
	normal := c.Normal(text)
	switch {
	case normal == nil:
		return "NULL"
	case c.Meaning == Verbatim && (c.Domain.Family == value.Binary || !utf8.Valid(normal)):
		return "0x" + hex.EncodeToString(normal)
	}
	return strings.ToValidUTF8(string(normal), "\uFFFD")
}
