package value

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// MissingLabels lists the source's labels that the target lacks.
func MissingLabels(source, target Domain) []string {
	inTarget := make(map[string]bool, len(target.Labels))
	for _, label := range target.Labels {
		inTarget[label] = true
	}
	return slices.DeleteFunc(slices.Clone(source.Labels), func(label string) bool { return inTarget[label] })
}

func (to *destination) fitLabels(source, target Domain) []Loss {
	missing := MissingLabels(source, target)
	if len(missing) == 0 {
		return nil
	}
	return []Loss{{
		Aspect:  Label,
		Grade:   Ordinary,
		Example: missing[0],
		Detail:  "lacks " + listLabels(missing) + " " + to.place,
	}}
}

func (to *destination) fitTextAsLabels(target Domain) []Loss {
	return []Loss{{
		Aspect:  Label,
		Grade:   Ordinary,
		Example: textOutside(target.Labels),
		Detail:  "holds any text on the source and only " + listLabels(target.Labels) + " " + to.place,
	}}
}

// textOutside returns a character that is none of the labels, in any case.
func textOutside(labels []string) string {
	for char := 'x'; ; char++ {
		isChar := func(label string) bool { return strings.EqualFold(label, string(char)) }
		if !slices.ContainsFunc(labels, isChar) {
			return string(char)
		}
	}
}

// fitLabelsAsText tries the labels themselves, which is more exact than their length and character set.
func (to *destination) fitLabelsAsText(source, target Domain) []Loss {
	values := source.Labels
	if source.Family == Set {
		values = []string{source.widest()}
	}

	for _, text := range values {
		if loss, found := to.labelLoss(text, target); found {
			return []Loss{loss}
		}
	}

	var losses []Loss
	if target.fillsWithZeros() {
		short := slices.IndexFunc(values, func(text string) bool { return int64(len(text)) < target.Bytes })
		if short >= 0 {
			losses = append(losses, to.zeroFillLoss(values[short], target.Bytes))
		}
	}
	return append(losses, to.fitEmpty(source.AsText(), target)...)
}

func (to *destination) labelLoss(label string, target Domain) (Loss, bool) {
	bytes := int64(target.Charset.Width(label))
	if bytes < 0 {
		return Loss{
			Aspect:  Repertoire,
			Grade:   Ordinary,
			Example: label,
			Detail:  "has the label '" + label + "', which " + to.name + " cannot encode",
		}, true
	}

	chars := int64(utf8.RuneCountInString(label))
	tooLong := label != "" && (exceeds(bytes, target.Bytes) || exceeds(chars, target.Chars))
	if tooLong {
		return Loss{
			Aspect:  Length,
			Grade:   Ordinary,
			Example: label,
			Detail:  "has the value '" + label + "', which is too long for " + to.name,
		}, true
	}
	return Loss{}, false
}
