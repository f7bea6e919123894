package clickhouse

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
)

// member is one label of an Enum. Rows store its number.
type member struct {
	label  string
	number int
}

func (m member) String() string { return fmt.Sprintf("%s = %d", literal(m.label), m.number) }

func (m member) needs16Bits() bool { return m.number < math.MinInt8 || m.number > math.MaxInt8 }

func isEnum(declared string) bool { return strings.HasPrefix(declared, "Enum") }

// parseEnum gives a label that states no number the one after its predecessor's.
func parseEnum(p *ddl.Parser, spec ddl.TypeSpec) string {
	const numberAt = 2 // in 'label' = number
	var members []member
	number := 1
	for i, label := range spec.Labels(p) {
		if arg := spec.Args[i]; len(arg) > numberAt {
			number = p.Sub(arg[numberAt:]).Int()
		}
		members = append(members, member{label: label, number: number})
		number++
	}
	return enumType(members, spec.Name == "ENUM16")
}

// enumType lists the members by number, as the server does.
func enumType(members []member, declaredAs16 bool) string {
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.number, b.number) })

	name := "Enum8"
	if declaredAs16 || slices.ContainsFunc(members, member.needs16Bits) {
		name = "Enum16"
	}
	return name + "(" + dialect.JoinEach(members, ", ", member.String) + ")"
}

// membersOf reads the type of a column in the model.
func membersOf(declared string) []member {
	var members []member
	tokens := ddl.Tokenize(Syntax, declared)
	for i, token := range tokens {
		if token.Kind == ddl.String {
			members = append(members, member{label: token.Text, number: assignedNumber(tokens[i+1:])})
		}
	}
	return members
}

// assignedNumber reads the "= -1" after a label. A label without one, which only an edited snapshot has, gets 0.
func assignedNumber(tokens []ddl.Token) int {
	const mostTokens = 3 // the equals sign, a minus and the digits
	text := strings.ReplaceAll(ddl.Join(tokens[:min(mostTokens, len(tokens))]), " ", "")

	var number int
	if _, err := fmt.Sscanf(text, "=%d", &number); err != nil {
		return 0
	}
	return number
}

func labelsOf(declared string) []string {
	var labels []string
	for _, m := range membersOf(declared) {
		labels = append(labels, m.label)
	}
	return labels
}

// extendEnum adds the labels that an Enum lacks, after its last number. With no old type it makes a new one.
func extendEnum(old string, labels []string) string {
	members := membersOf(old)
	known := map[string]bool{}
	lastNumber := 0
	for _, m := range members {
		known[m.label] = true
		lastNumber = max(lastNumber, m.number)
	}

	for _, label := range labels {
		if !known[label] {
			lastNumber++
			members = append(members, member{label: label, number: lastNumber})
		}
	}
	return enumType(members, strings.HasPrefix(old, "Enum16("))
}

// keepEnumNumbers rewrites a new type so that the old one's labels keep their numbers, as the server demands.
func keepEnumNumbers(old, wider string) string {
	oldName, oldArgs := dialect.SplitNested(old)
	name, args := dialect.SplitNested(wider)
	if isEnum(name) && isEnum(oldName) {
		return extendEnum(old, labelsOf(wider))
	}

	wrapsOneType := (name == "Array" || name == "Nullable") && len(args) == 1
	switch {
	case wrapsOneType && oldName == name && len(oldArgs) == 1:
		return name + "(" + keepEnumNumbers(oldArgs[0], args[0]) + ")"
	case wrapsOneType && oldName != name && name == "Nullable":
		return nullable(keepEnumNumbers(old, args[0]))
	}
	return wider
}
