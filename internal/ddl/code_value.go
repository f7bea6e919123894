package ddl

import (
	"slices"
	"strconv"
	"strings"
)

const (
	// hole stands in a text for a piece that cannot be known. It reads as a name, or as part of one.
	hole = "\uE000"
	// nullText is the text of NULL.
	nullText = "\uE001"

	maxAlternatives = 32
	maxTextBytes    = 1 << 20
)

// doubt is the reason why a value is not known. A later one outweighs an earlier.
type doubt uint8

const (
	noDoubt doubt = iota
	// catalogDoubt hangs on which objects exist.
	catalogDoubt
	// dataDoubt hangs on anything else: rows, settings, the version or the time.
	dataDoubt
)

// codeValue is what an expression may come to. Truth is 1 or 0.
type codeValue struct {
	texts []string
	doubt doubt
	// asked holds the names that the catalog was asked about, in upper case.
	asked []string
	// items are the elements of an array.
	items []codeValue
}

func constant(text string) codeValue { return codeValue{texts: []string{text}} }

func unknown(why doubt) codeValue { return codeValue{texts: []string{hole}, doubt: why} }

func truthValue(holds bool) codeValue {
	if holds {
		return constant("1")
	}
	return constant("0")
}

// unknownFrom is a value that depends on others in a way that is not worked out.
func unknownFrom(causes ...codeValue) codeValue {
	result := unknown(noDoubt)
	for _, cause := range causes {
		result = result.doubting(cause)
	}
	if result.doubt == noDoubt {
		result.doubt = dataDoubt
	}
	return result
}

// doubting adds the doubts of another value.
func (v codeValue) doubting(other codeValue) codeValue {
	v.doubt = max(v.doubt, other.doubt)
	v.asked = union(v.asked, other.asked)
	return v
}

// union leaves both lists alone, and stops just past the limit of alternatives.
func union(a, b []string) []string {
	for _, text := range b {
		if len(a) <= maxAlternatives && !slices.Contains(a, text) {
			a = append(slices.Clip(a), text)
		}
	}
	return a
}

// certain gives the one text that the value has, if it is known in full.
func (v codeValue) certain() (text string, known bool) {
	if len(v.texts) != 1 || strings.Contains(v.texts[0], hole) {
		return "", false
	}
	return v.texts[0], true
}

// isWhole reports whether each text that the value may have is known in full, and is not NULL.
func (v codeValue) isWhole() bool {
	isOpen := func(text string) bool { return strings.ContainsAny(text, hole+nullText) }
	return len(v.texts) > 0 && !slices.ContainsFunc(v.texts, isOpen)
}

func (v codeValue) isNull() bool { return len(v.texts) == 1 && v.texts[0] == nullText }

func (v codeValue) number() (n int, known bool) {
	text, _ := v.certain()
	n, err := strconv.Atoi(text)
	return n, err == nil
}

// truth tells whether a condition holds, which NULL does not.
func (v codeValue) truth() (holds, known bool) {
	if v.isNull() {
		return false, true
	}
	n, known := v.number()
	return n != 0, known
}

// oneOf is the value that is any of the options, as the guard decides.
func oneOf(guard codeValue, options ...codeValue) codeValue {
	var result codeValue
	for _, option := range options {
		result = result.doubting(option)
		result.texts = union(result.texts, option.texts)
	}
	if len(result.texts) > 1 {
		result = result.doubting(guard)
	}
	if len(result.texts) > maxAlternatives {
		return unknownFrom(result)
	}
	return result
}

// combine applies a function to each pair of texts that two values may have.
func combine(a, b codeValue, join func(a, b string) string) codeValue {
	result := codeValue{}.doubting(a).doubting(b)
	for _, left := range a.texts {
		for _, right := range b.texts {
			result.texts = union(result.texts, []string{join(left, right)})
		}
	}

	tooLong := slices.ContainsFunc(result.texts, func(text string) bool { return len(text) > maxTextBytes })
	if tooLong || len(result.texts) > maxAlternatives {
		return unknownFrom(result)
	}
	return result
}

// mapped applies a function to each text that is not NULL.
func (v codeValue) mapped(change func(string) string) codeValue {
	return combine(v, constant(""), func(text, _ string) string {
		if text == nullText {
			return text
		}
		return change(text)
	})
}

// joined puts texts together. Servers differ on NULL, so beside text it is a piece that is not known.
func joined(parts ...codeValue) codeValue {
	result := constant("")
	for _, part := range parts {
		result = combine(result, part, func(a, b string) string { return a + strings.ReplaceAll(b, nullText, hole) })
	}
	return result
}

func negated(v codeValue) codeValue {
	holds, known := v.truth()
	switch {
	case v.isNull():
		return v
	case known:
		return truthValue(!holds)
	}
	return unknownFrom(v)
}

// junction is OR where true decides it, and AND where false does.
func junction(decisive bool, operands []codeValue) codeValue {
	var open []codeValue
	result := truthValue(!decisive)
	for _, operand := range operands {
		switch holds, known := operand.truth(); {
		case operand.isNull():
			result = operand
		case !known:
			open = append(open, operand)
		case holds == decisive:
			return truthValue(decisive)
		}
	}
	if len(open) > 0 {
		return unknownFrom(open...)
	}
	return result
}

func nullTest(v codeValue) codeValue {
	mayBeNull := slices.Contains(v.texts, nullText) || slices.Contains(v.texts, hole)
	if v.isNull() || !mayBeNull {
		return truthValue(v.isNull())
	}
	return unknownFrom(v)
}
