package mysqlreplication

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
)

type replica struct {
	// modes are the values of replica_type_conversions, in lower case.
	modes   []string
	code    string
	mariaDB bool
}

// wireType is a type as a row event describes it. It knows neither signs, labels nor character sets.
type wireType struct {
	// Types convert only within one class.
	class, name string
	// size orders the types of a class.
	size [2]int64
}

func wireTypeOf(c pipeline.Column) wireType {
	declared, _, _ := strings.Cut(c.Type, " unsigned")
	name, sizes := dialect.SplitType(declared)
	switch d := c.Domain; {
	case d.Family == value.Enum:
		return wireType{"enum", "enum", [2]int64{int64(min(len(d.Labels)/256, 1))}}
	case d.Family == value.Set:
		return wireType{"set", "set", [2]int64{int64(min((len(d.Labels)+7)/8, 5))}}
	case d.Integer && name != "year":
		return wireType{"integer", name, [2]int64{int64(slices.Index([]string{"tinyint", "smallint", "mediumint", "int", "bigint"}, name))}}
	case name == "decimal":
		return wireType{"real", name, [2]int64{int64(sizes[0]), int64(sizes[1])}}
	case d.Family == value.Float:
		return wireType{"real", name, [2]int64{int64(d.Mantissa)}}
	case d.Family == value.Bits:
		return wireType{"bit", name, [2]int64{d.Chars}}
	case d.Family == value.Text || d.Family == value.Binary:
		bytes := d.Bytes
		if bytes == 0 {
			bytes = d.Chars * int64(d.Charset.MaxWidth)
		}
		return wireType{"string", fmt.Sprint(d.Large, d.Padded), [2]int64{bytes}}
	case d.Name == "geometry":
		return wireType{class: d.Name}
	}
	return wireType{class: declared}
}

func (r replica) convert(source, target pipeline.Column) pipeline.Conversion {
	from, to := wireTypeOf(source), wireTypeOf(target)
	if t := target.Domain; t.Family == value.Text && t.Large && !source.Domain.Large {
		to.size[0] *= int64(t.Charset.MaxWidth) // the replica takes a TEXT's bytes for characters
	}
	order := cmp.Or(cmp.Compare(from.size[0], to.size[0]), cmp.Compare(from.size[1], to.size[1]))
	needs := ""
	switch {
	case from == to:
	case from.class != to.class:
		return pipeline.Conversion{Refused: "has a type on the target that row events never convert to", Code: r.code, Exact: true}
	case order > 0 || from.class == "real" && from.name != to.name && (from.name == "decimal" || to.name == "decimal"):
		needs = "all_lossy"
	default:
		needs = "all_non_lossy"
	}
	if needs != "" && !slices.Contains(r.modes, needs) {
		return pipeline.Conversion{Refused: "is laid out otherwise on the target, and " + conversionsKey + " lacks " + strings.ToUpper(needs), Code: r.code, Exact: true}
	}
	c := pipeline.Conversion{RawBytes: true, Silently: "is cut, clamped or read with the other sign", Exact: !slices.Contains(r.modes, "all_non_lossy")}
	switch s, t := source.Domain, target.Domain; {
	case len(s.Labels) > 0:
		// Labels travel as their numbers.
		for i, label := range s.Labels {
			if i < len(t.Labels) && t.Labels[i] != label && c.Altered == "" {
				c.Altered, c.Example, c.Exact = fmt.Sprintf("travels as a label's number, so '%s' arrives as '%s'", label, t.Labels[i]), label, true
			}
		}
		c.Silently = "arrives as another label or as an empty one"
	case s.Family == value.Text && s.Padded && t.Family == value.Binary && needs != "":
		c.Altered, c.Example, c.Exact = "is filled up with zero bytes when it is converted", "x", true
	case from.class == "integer" && needs != "":
		// A converted integer is read by the replica's setting, whatever its own sign was.
		asUnsigned := slices.Contains(r.modes, "all_unsigned") && !slices.Contains(r.modes, "all_signed") || r.mariaDB && t.Min.Sign() == 0
		if unsigned := s.Min.Sign() == 0; unsigned && !asUnsigned {
			c.Altered, c.Example, c.Exact = "is unsigned, and is read as signed when it is converted, so the upper half of its values turns negative", value.Numeral(s.Max), true
		} else if !unsigned && asUnsigned {
			c.Altered, c.Example, c.Exact = "is signed, and is read as unsigned when it is converted, so negative values turn large", "-1", true
		}
	}
	return c
}
