package clickhouse

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
)

// label is a member of an Enum. Rows store its number.
type label struct {
	text   string
	number int
}

func spellEnum(p *ddl.Parser, spec ddl.TypeSpec) string {
	var labels []label
	next := 1
	for i, text := range spec.Labels(p) {
		if arg := spec.Args[i]; len(arg) > 2 {
			next = p.Sub(arg[2:]).Int()
		}
		labels, next = append(labels, label{text, next}), next+1
	}
	return writeEnum(labels, spec.Name == "ENUM16")
}

// writeEnum lists the labels by number, as the server does.
func writeEnum(labels []label, wide bool) string {
	slices.SortStableFunc(labels, func(a, b label) int { return a.number - b.number })
	wide = wide || slices.ContainsFunc(labels, func(l label) bool { return l.number < math.MinInt8 || l.number > math.MaxInt8 })
	return map[bool]string{false: "Enum8(", true: "Enum16("}[wide] +
		dialect.JoinEach(labels, ", ", func(l label) string { return fmt.Sprint(literal(l.text), " = ", l.number) }) + ")"
}

// labelsOf reads a type in its one spelling.
func labelsOf(declared string) (labels []label) {
	tokens := ddl.Tokenize(Syntax, declared)
	for i, t := range tokens {
		if t.Kind == ddl.String {
			l := label{text: t.Text}
			_, _ = fmt.Sscanf(strings.ReplaceAll(ddl.Join(tokens[i+1:min(i+4, len(tokens))]), " ", ""), "=%d", &l.number) // a doctored snapshot's label stays 0
			labels = append(labels, l)
		}
	}
	return labels
}

// extendEnum adds the texts that an Enum lacks, after its last number. With no old type it makes a new one.
func extendEnum(old string, texts []string) string {
	labels, last := labelsOf(old), 0
	known := map[string]bool{}
	for _, l := range labels {
		known[l.text], last = true, max(last, l.number)
	}
	for _, text := range texts {
		if !known[text] {
			last++
			labels = append(labels, label{text, last})
		}
	}
	return writeEnum(labels, strings.HasPrefix(old, "Enum16("))
}

func textsOf(declared string) (texts []string) {
	for _, l := range labelsOf(declared) {
		texts = append(texts, l.text)
	}
	return texts
}

// keepNumbers respells a new type so that the old one's labels keep their numbers, as the server demands.
func keepNumbers(old, wider string) string {
	name, parts := dialect.SplitNested(wider)
	oldName, oldParts := dialect.SplitNested(old)
	switch {
	case strings.HasPrefix(name, "Enum") && strings.HasPrefix(oldName, "Enum"):
		return extendEnum(old, textsOf(wider))
	case name == "Nullable" && oldName != name && len(parts) == 1:
		return name + "(" + keepNumbers(old, parts[0]) + ")"
	case (name == "Array" || name == "Nullable") && oldName == name && len(parts) == 1 && len(oldParts) == 1:
		return name + "(" + keepNumbers(oldParts[0], parts[0]) + ")"
	}
	return wider
}
