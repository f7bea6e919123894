package value

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Example gives a loss an example that the limits let in, or "" if none is sure to be. The source is as Narrow returns it.
func (l *Limits) Example(loss Loss, source, target Domain) string {
	switch {
	case l.HasMore, loss.Nested:
		return ""
	case loss.Aspect == NotANumber:
		if l.Numbers.High != nil {
			return "-Infinity"
		}
	case source.Family.isNumeric():
		return l.numberExample(loss, source, target)
	case source.Family == Text, source.Family == Binary:
		return l.stringExample(loss)
	case source.Family != Enum && (l.Listed != nil || l.Numbers.isSet()):
		return ""
	}
	return loss.Example
}

func (l *Limits) numberExample(loss Loss, source, target Domain) string {
	usual, isNumber := ParseNumber(loss.Example)
	span := l.numbersOf(source)
	listed := l.listedNumbers()
	if isNumber && listed == nil && span.has(usual) {
		return loss.Example
	}

	candidates := listed
	if listed == nil {
		candidates = []*big.Rat{span.Low, span.High}
		if isNumber && span.Low != nil {
			candidates = append(candidates, new(big.Rat).Add(span.Low, usual))
		}
		if isNumber && span.High != nil {
			candidates = append(candidates, new(big.Rat).Sub(span.High, usual))
		}
	}
	for _, n := range candidates {
		if n != nil && span.has(n) && showsLoss(n, loss.Aspect, target) {
			return Numeral(n)
		}
	}
	return ""
}

func showsLoss(n *big.Rat, aspect Aspect, target Domain) bool {
	decimals, _ := n.FloatPrec()
	target = target.AsNumber()
	switch aspect {
	case Range:
		return !Span{Low: target.Min, High: target.Max}.has(n)
	case Scale:
		return decimals > target.Scale
	case Length:
		return exceeds(int64(len(Numeral(n))), target.MaxChars())
	}
	return false
}

// stringExample lengthens an example that is too short to be let in, where that loses it all the more.
func (l *Limits) stringExample(loss Loss) string {
	switch {
	case l.JSON == LaxJSON && loss.Aspect == Kind:
		return "{a: 1}"
	case l.JSON != 0, l.Listed != nil, l.Numbers.isSet():
		return ""
	}

	unit, times := cutRepetition(loss.Example)
	leastChars, _ := l.Chars.counts()
	leastBytes, _ := l.Bytes.counts()
	least := max(leastChars, leastBytes)
	switch {
	case times >= least:
		return loss.Example
	case unit != "" && slices.Contains([]Aspect{Length, Expansion, Repertoire}, loss.Aspect) && (len(unit) == 1 || leastBytes == 0):
		return repeated(unit, least)
	}
	return ""
}

// cutRepetition is the reverse of repeated. For another text, the unit is "" and times is its length.
func cutRepetition(example string) (unit string, times int64) {
	if unit, rest, isLong := strings.Cut(example, " repeated "); isLong {
		times, _ = strconv.ParseInt(strings.TrimSuffix(rest, " times"), 10, 64)
		return unit, times
	}
	first, size := utf8.DecodeRuneInString(example)
	times = int64(utf8.RuneCountInString(example))
	if size == 0 || strings.Trim(example, string(first)) != "" {
		return "", times
	}
	return string(first), times
}
