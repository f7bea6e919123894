package rowcheck

import (
	"bytes"
	"math/big"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/value"
)

// Manner is the way in which a target's value falls short of the source's. Resume files store it.
type Manner string

// The manners.
const (
	Other      Manner = "other"
	Nulled     Manner = "null"
	Rounded    Manner = "rounded"
	Clamped    Manner = "clamped"
	Cut        Manner = "cut"
	Garbled    Manner = "garbled"
	Respelled  Manner = "case-or-blanks"
	NoClock    Manner = "time-of-day"
	NoFraction Manner = "fraction"
	Shifted    Manner = "time-zone"
)

// MannerOf takes the two normal forms. The column is the target's.
func (c *Column) MannerOf(source, target []byte) Manner {
	switch {
	case target == nil:
		return Nulled
	case source == nil:
		return Other
	case c.Meaning == Number:
		return c.mannerOfNumbers(string(source), string(target))
	case c.Meaning == Moment:
		return mannerOfMoments(string(source), string(target))
	case c.Meaning == Clock:
		const day = "2000-01-01 "
		return mannerOfMoments(day+string(source), day+string(target))
	case bytes.EqualFold(trimEnd(source, ' '), trimEnd(target, ' ')):
		return Respelled
	case bytes.HasPrefix(source, target):
		return Cut
	case replacements(target) > replacements(source):
		return Garbled
	}
	return Other
}

// replacements counts the marks that stand for a character which could not be stored.
func replacements(text []byte) int {
	return bytes.Count(text, []byte("?")) + bytes.Count(text, []byte("¿")) + bytes.Count(text, []byte("\uFFFD"))
}

func (c *Column) mannerOfNumbers(sourceText, targetText string) Manner {
	source, isNumber := parseNumber(sourceText)
	target, isNumberToo := parseNumber(targetText)
	if !isNumber || !isNumberToo {
		return Other
	}
	if !c.isInRange(source) {
		return Clamped
	}

	// A number that was rounded has fewer decimals, and is off by less than the last of them.
	sourceDecimals, _ := source.FloatPrec()
	decimals, _ := target.FloatPrec()
	off := new(big.Rat).Sub(source, target)
	off.Abs(off)
	// Where the column would have held it, one digit less is as likely to be chance.
	isShorter := sourceDecimals > decimals+1 || sourceDecimals > decimals && !c.holdsNumber(sourceText)
	if isShorter && off.Cmp(value.Pow10(-decimals)) < 0 {
		return Rounded
	}
	const singleDigits = 6
	relative := new(big.Rat).Mul(new(big.Rat).Abs(source), value.Pow10(-singleDigits))
	if c.Domain.Family == value.Float && off.Cmp(relative) < 0 && !c.holdsNumber(sourceText) {
		return Rounded
	}
	return Other
}

func parseNumber(normal string) (number *big.Rat, isNumber bool) {
	if !decimal.MatchString(normal) {
		return nil, false
	}
	return new(big.Rat).SetString(normal)
}

func parseMoment(normal string) (time.Time, error) {
	if len(normal) == dateLength {
		return time.Parse(time.DateOnly, normal)
	}
	return time.Parse(time.DateTime, normal)
}

func mannerOfMoments(sourceText, targetText string) Manner {
	const (
		zoneStep     = 15 * time.Minute
		farthestZone = 14 * time.Hour
	)
	source, sourceErr := parseMoment(sourceText)
	target, targetErr := parseMoment(targetText)
	off := source.Sub(target).Abs()
	switch {
	case sourceErr != nil || targetErr != nil:
		return Other
	case len(targetText) == dateLength && strings.HasPrefix(sourceText, targetText):
		return NoClock
	case off < time.Second && len(targetText) < len(sourceText):
		return NoFraction
	case off%zoneStep == 0 && off <= farthestZone:
		return Shifted
	}
	return Other
}
