package dialect

import (
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Types maps between declared types and sets of values.
type Types struct {
	// Domain is the set of values that a column holds.
	Domain func(cat *schema.Catalog, c *schema.Column) value.Domain
	// Collation is how a column's text compares. It is nil where that is always byte by byte.
	Collation func(cat *schema.Catalog, c *schema.Column) value.Collation
	// Candidates lists types that may hold a domain, smallest first. The caller checks each.
	Candidates func(cat *schema.Catalog, want value.Domain, isKey bool) []change.Type
	// UserType finds the definition that a type names; it is nil where users define none.
	UserType func(cat *schema.Catalog, declared string) *schema.UserType
	// Indexed returns the same functions, with an index of user types that lasts between calls. It may be nil.
	Indexed func(types Types) Types
	// Charsets are the engine's names for character sets; nil where all text is Unicode.
	Charsets *Charsets
}

// ForOneCatalog returns the dialect for one goroutine that asks about many columns of one catalog.
func (d *Dialect) ForOneCatalog() *Dialect {
	if d.Indexed == nil {
		return d
	}
	own := *d
	own.Types = d.Indexed(d.Types)
	return &own
}

// Plain makes candidates of types that need no character set.
func Plain(types ...string) []change.Type {
	candidates := make([]change.Type, len(types))
	for i, declared := range types {
		candidates[i].Type = declared
	}
	return candidates
}

// DecimalSize returns the precision and scale that hold a domain, cut to an
// engine's limits. Where the point floats, the scale is the most that it allows.
func DecimalSize(want value.Domain, mostDigits, mostScale int) (precision, scale int) {
	scale = min(max(want.Scale, 0), mostScale)

	wholeDigits := want.WholeDigits()
	if wholeDigits < 0 { // unbounded
		return mostDigits, scale
	}
	return min(max(wholeDigits+scale, 1), mostDigits), scale
}

// maxPrecision is above any real precision or scale. A larger one, from a doctored
// snapshot, would make the powers of ten in its domain take minutes.
const maxPrecision = 1000

// SplitType cuts a type, as the model spells it, into what precedes the first
// parenthesis and its first two numbers. A number that is absent or absurd is 0.
func SplitType(declared string) (name string, sizes [2]int) {
	name, arguments, _ := strings.Cut(declared, "(")
	numbers := strings.FieldsFunc(arguments, endsNumber)
	for i := range min(len(numbers), len(sizes)) {
		size, err := strconv.Atoi(numbers[i])
		if err == nil && isPlausible(name, size) {
			sizes[i] = size
		}
	}
	return name, sizes
}

func endsNumber(r rune) bool { return r != '-' && (r < '0' || r > '9') }

func isPlausible(name string, size int) bool {
	if size > maxPrecision {
		return sizeIsLength(name)
	}
	return size >= -maxPrecision
}

// lengthWords occur in the names of the types whose size is a length, not a precision.
var lengthWords = []string{"char", "bit", "binary", "raw", "rowid", "fixed", "vector"}

func sizeIsLength(name string) bool {
	name = strings.ToLower(name)
	for _, word := range lengthWords {
		if strings.Contains(name, word) {
			return true
		}
	}
	return false
}
