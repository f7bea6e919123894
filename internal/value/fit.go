package value

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Fit lists what the target loses of the source's values, likeliest first.
// An empty list means that every value survives.
func Fit(source, target Domain) []Loss { return targetDatabase.fit(source, target) }

// FitConnector is Fit for the values that a connector can carry. Each Detail
// speaks of the connector where Fit's speaks of the target.
func FitConnector(source, connector Domain) []Loss { return pipelineConnector.fit(source, connector) }

// Holds reports whether the target keeps all but edge values of the source.
func Holds(source, target Domain) bool {
	losses := Fit(source, target)
	return len(losses) == 0 || losses[0].Grade == Edge
}

// destination is what receives the source's values. It decides only the wording of a Detail.
type destination struct {
	name  string // as in "that the target drops"
	place string // as in "is padded on the target"
}

var (
	targetDatabase    = &destination{name: "the target", place: "on the target"}
	pipelineConnector = &destination{name: "the connector", place: "in the connector"}
)

const (
	uuidBytes   = 16
	bitsPerByte = 8
)

func (to *destination) fit(source, target Domain) []Loss {
	var losses []Loss
	if source.Family == target.Family {
		losses = to.fitWithinFamily(source, target)
	} else {
		losses = to.fitAcrossFamilies(source, target)
	}

	slices.SortStableFunc(losses, func(a, b Loss) int { return cmp.Compare(b.Grade, a.Grade) })
	return losses
}

func (to *destination) fitWithinFamily(source, target Domain) []Loss {
	switch source.Family {
	case Number, Float:
		return to.fitNumber(source, target)
	case Text:
		return to.fitText(source, target)
	case Binary:
		return to.fitBytes(source, target)
	case Bits:
		return to.fitBits(source, target)
	case Timestamp, Time:
		return to.fitTemporal(source, target)
	case Interval:
		return to.fitInterval(source, target)
	case Enum, Set:
		return to.fitLabels(source, target)
	case Array, Map, Struct:
		return to.fitElements(source, target)
	case Opaque:
		if !strings.EqualFold(source.Name, target.Name) {
			return to.wrongKind(source, target)
		}
		return slices.Concat(to.fitSpatial(source, target), to.fitParts(source, target))
	}
	return nil
}

func (to *destination) fitAcrossFamilies(source, target Domain) []Loss {
	if target.Family == Text && source.Family != Binary {
		return to.fitPrinted(source, target)
	}

	storesBytes := target.Family == Binary || target.Family == Text && target.AnyBytes
	if storesBytes {
		if bytes, ok := source.asBytes(); ok {
			return to.fitBytes(bytes, target)
		}
	}

	if convertsWhole(source, target) {
		return nil
	}
	if target.Family == Enum && source.Family == Text {
		return to.fitTextAsLabels(target)
	}

	sourceNumbers := source.AsNumber()
	targetNumbers := target.AsNumber()
	if sourceNumbers.Family.isNumeric() && targetNumbers.Family.isNumeric() {
		return to.fitNumber(sourceNumbers, targetNumbers)
	}
	return to.wrongKind(source, target)
}

// convertsWhole reports whether the target's family has a form for every value of the source's.
func convertsWhole(source, target Domain) bool {
	switch target.Family {
	case UUID:
		return source.Family == Binary && source.Bytes == uuidBytes
	case JSON:
		return source.Family.isCollection()
	case Interval:
		longEnough := target.Hours >= max(source.Hours, hoursPerDay)
		return source.Family == Time && longEnough && target.Fraction >= source.Fraction
	case Array:
		return source.Family == Set && Holds(source.AsText(), target.Elements[0].Domain)
	}
	return false
}

func (to *destination) wrongKind(source, target Domain) []Loss {
	return []Loss{{
		Aspect:  Kind,
		Grade:   Ordinary,
		Example: source.sample(),
		Detail:  fmt.Sprintf("holds %s on the source and %s %s", source.kindName(), target.kindName(), to.place),
	}}
}

func (d Domain) kindName() string {
	if d.Family == Opaque {
		return d.Name + " values"
	}
	return d.Family.String()
}

// exceeds compares two limits, where zero is none.
func exceeds(source, target int64) bool {
	return target != 0 && (source == 0 || source > target)
}
