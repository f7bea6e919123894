package value

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Aspect is the way in which a value fails to survive.
type Aspect uint8

// The aspects.
const (
	Kind         Aspect = iota // another family of values
	Range                      // a number too large or too small
	Scale                      // digits after the point
	Precision                  // significant digits
	NotANumber                 // NaN or infinity
	Length                     // too long, even in ASCII
	Expansion                  // too long only in multi-byte characters
	Repertoire                 // a character that cannot be encoded
	Padding                    // filled up, or stripped of trailing blanks
	Empty                      // the empty string becomes NULL
	NULCharacter               // U+0000
	DateRange                  // a date too early or too late
	ZeroDate                   // 0000-00-00
	TimeOfDay                  // the clock is dropped
	Fraction                   // fractions of a second
	TimeZone                   // the zone or offset is dropped
	Duration                   // a time or interval that is too long
	Label                      // an enum or set label
	Field                      // a part of a nested value
	Null                       // NULL
)

// Grade is how likely a source is to hold a value that is lost.
type Grade uint8

// The grades, from least to most likely.
const (
	Edge     Grade = iota // only values that applications hardly store
	Rare                  // only with a workload or setting that cannot be seen
	Ordinary              // with ordinary writes
)

// Loss is one way in which a source value does not survive in a target.
type Loss struct {
	Aspect Aspect
	Grade  Grade
	// Detail completes a sentence that starts with the column's name.
	Detail string
	// Example is a source value that is lost, without SQL quotes.
	Example string
	// Nested is set when the loss is in a part of the value.
	Nested bool
}

// Fit lists what the target loses of the source's values, likeliest first.
// An empty list means that every value survives.
func Fit(source, target Domain) []Loss {
	losses := fitFamilies(source, target)
	slices.SortStableFunc(losses, func(a, b Loss) int { return cmp.Compare(b.Grade, a.Grade) })
	return losses
}

// Holds reports whether the target keeps all but edge values of the source.
func Holds(source, target Domain) bool {
	losses := Fit(source, target)
	return len(losses) == 0 || losses[0].Grade == Edge
}

func fitFamilies(s, t Domain) []Loss {
	numeric := func(d Domain) bool { return d.Family == Number || d.Family == Float }
	switch {
	case numeric(s) && numeric(t):
		return fitNumber(s, t)
	case s.Family == t.Family:
		return fitWithinFamily(s, t)
	case t.Family == Text && s.Family != Binary:
		return fitPrinted(s, t)
	case t.Family == Text && t.AnyBytes, t.Family == Binary && s.Family == Text:
		return fitBytes(Domain{Bytes: s.BytesIn(cmp.Or(s.Charset, ASCII)), Padded: s.Padded && s.Family == Binary, NoEmpty: s.NoEmpty}, t)
	case t.Family == Binary && s.Family == UUID:
		return fitBytes(Domain{Bytes: 16, Padded: true, NoEmpty: true}, t)
	case t.Family == Binary && s.Family == Bits:
		return fitBytes(Domain{Bytes: (s.Chars + 7) / 8, Padded: true, NoEmpty: true}, t)
	case t.Family == Binary && s.Name == "geometry":
		return fitBytes(Domain{NoEmpty: true}, t)
	case t.Family == UUID && s.Family == Binary && s.Bytes == 16,
		t.Family == JSON && s.Family >= Set,
		t.Family == Interval && s.Family == Time && t.Hours >= max(s.Hours, 24) && t.Fraction >= s.Fraction,
		t.Family == Array && s.Family == Set && Holds(s.AsText(), t.Elements[0].Domain):
		return nil
	case t.Family == Enum && s.Family == Text:
		return []Loss{{Aspect: Label, Grade: Ordinary, Example: unlisted(t.Labels),
			Detail: "holds any text on the source and only " + listed(t.Labels) + " on the target"}}
	}
	if from, to := s.AsNumber(), t.AsNumber(); numeric(from) && numeric(to) {
		return fitNumber(from, to)
	}
	return []Loss{kindLoss(s, t)}
}

func fitWithinFamily(s, t Domain) []Loss {
	switch s.Family {
	case Text:
		return fitText(s, t)
	case Binary:
		return fitBytes(s, t)
	case Bits:
		if exceeds(s.Chars, t.Chars) {
			return []Loss{{Aspect: Length, Grade: Ordinary, Example: repeated("1", max(s.Chars, t.Chars+1)),
				Detail: limits(count(s.Chars, "bit"), count(t.Chars, "bit"))}}
		}
	case Timestamp, Time:
		return fitTemporal(s, t)
	case Interval:
		return fitInterval(s, t)
	case Enum, Set:
		if lost := MissingLabels(s, t); len(lost) > 0 {
			return []Loss{{Aspect: Label, Grade: Ordinary, Example: lost[0], Detail: "lacks " + listed(lost) + " on the target"}}
		}
	case Array, Map, Struct:
		return fitElements(s, t)
	case Opaque:
		if !strings.EqualFold(s.Name, t.Name) {
			return []Loss{kindLoss(s, t)}
		}
	}
	return nil
}

// MissingLabels lists the source's labels that the target lacks.
func MissingLabels(s, t Domain) []string {
	have := make(map[string]bool, len(t.Labels))
	for _, label := range t.Labels {
		have[label] = true
	}
	return slices.DeleteFunc(slices.Clone(s.Labels), func(label string) bool { return have[label] })
}

func fitElements(s, t Domain) (losses []Loss) {
	for i, from := range s.Elements {
		// Fields match by name; where either side has none, by position.
		at := slices.IndexFunc(t.Elements, func(e Element) bool { return e.Name != "" && strings.EqualFold(e.Name, from.Name) })
		if at < 0 && i < len(t.Elements) && (s.Family != Struct || from.Name == "" || t.Elements[i].Name == "") {
			at = i
		}
		part := "an element"
		switch s.Family {
		case Struct:
			part = "a field " + cmp.Or(from.Name, fmt.Sprint(i+1))
		case Map:
			part = [...]string{"a key", "a value"}[min(i, 1)]
		}
		if at < 0 {
			losses = append(losses, Loss{Aspect: Field, Grade: Ordinary, Nested: true, Detail: "has " + part + " that the target lacks"})
			continue
		}
		inner := Fit(from.Domain, t.Elements[at].Domain)
		if !from.NotNull && t.Elements[at].NotNull {
			inner = append(inner, Loss{Aspect: Null, Grade: Rare, Example: "NULL", Detail: "can be NULL only on the source"})
		}
		for _, loss := range inner {
			loss.Nested, loss.Detail = true, "has "+part+" that "+loss.Detail
			if s.Family == Array {
				loss.Example = "{" + loss.Example + "}"
			}
			losses = append(losses, loss)
		}
	}
	return losses
}

func kindLoss(s, t Domain) Loss {
	describe := func(d Domain) string {
		if d.Family == Opaque {
			return d.Name + " values"
		}
		return d.Family.String()
	}
	return Loss{Aspect: Kind, Grade: Ordinary, Example: s.sample(),
		Detail: fmt.Sprintf("holds %s on the source and %s on the target", describe(s), describe(t))}
}

// exceeds compares two limits, where zero is none.
func exceeds(source, target int64) bool { return target != 0 && (source == 0 || source > target) }

func limits(source, target string) string {
	if strings.HasPrefix(source, "any ") {
		return fmt.Sprintf("holds %s on the source and up to %s on the target", source, target)
	}
	return fmt.Sprintf("holds up to %s on the source and %s on the target", source, target)
}

func count(n int64, unit string) string {
	switch n {
	case 0:
		return "any number of " + unit + "s"
	case 1:
		return "1 " + unit
	}
	return fmt.Sprintf("%d %ss", n, unit)
}

func listed(labels []string) string {
	if len(labels) > 5 {
		return fmt.Sprintf("'%s' and %d more", strings.Join(labels[:4], "', '"), len(labels)-4)
	}
	return "'" + strings.Join(labels, "', '") + "'"
}

func unlisted(labels []string) string {
	for r := 'x'; ; r++ {
		if !slices.ContainsFunc(labels, func(label string) bool { return strings.EqualFold(label, string(r)) }) {
			return string(r)
		}
	}
}

// repeated spells a long value out only while it stays readable.
func repeated(unit string, n int64) string {
	if n > 120 {
		return fmt.Sprintf("%s repeated %d times", unit, n)
	}
	return strings.Repeat(unit, int(max(n, 0)))
}
