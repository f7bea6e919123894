package starrocks

import (
	"cmp"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// portablePrecision is the widest DECIMAL that every release takes without a setting.
const portablePrecision = 38

func candidates(cat *schema.Catalog, want value.Domain, isKey bool) []change.Type {
	switch want.Family {
	case value.Number, value.Bits:
		return numberCandidates(cat, want, isKey)
	case value.Float:
		if isKey {
			return nil
		}
		return dialect.Plain("float", "double")
	case value.Bool:
		return dialect.Plain("boolean")
	case value.Text, value.Binary:
		if cat.Engine == schema.Doris {
			return stringCandidatesInDoris(want, isKey)
		}
		return stringCandidatesInStarRocks(want, isKey)
	case value.Timestamp:
		if cat.Engine == schema.Doris {
			return dialect.Plain("date", datetimeType(want.Fraction))
		}
		return dialect.Plain("date", "datetime")
	case value.JSON:
		return dialect.Plain("json")
	case value.Array, value.Map, value.Struct:
		types := dialect.Types{Domain: domain, Candidates: candidates}
		return dialect.NestedCandidate(types, cat, want, dialect.NestedWords{Array: "array", Map: "map", Struct: "struct"})
	}
	return nil
}

// numberCandidates prefers LARGEINT to a DECIMAL only for a source of integers.
func numberCandidates(cat *schema.Catalog, want value.Domain, isKey bool) []change.Type {
	names := []string{"tinyint", "smallint", "int", "bigint"}
	if want.Integer {
		names = append(names, "largeint")
	}

	// StarRocks takes no DECIMAL in a primary key.
	if cat.Engine == schema.Doris || !isKey {
		// The precision allows for half of the widest DECIMAL after the point. A larger scale takes what it can of that.
		precision, _ := dialect.DecimalSize(want.AsNumber(), portablePrecision, portablePrecision/2)
		scale := min(max(want.Scale, 0), precision)
		names = append(names, decimalType(precision, scale))
	}

	if !want.Integer {
		names = append(names, "largeint")
	}
	return dialect.Plain(names...)
}

func stringCandidatesInDoris(want value.Domain, isKey bool) []change.Type {
	bytes := want.BytesIn(value.UTF8)
	switch {
	case bytes != 0 && bytes <= varcharLimit:
		return dialect.Plain(sized("varchar", bytes))
	case isKey: // a STRING cannot be in a key
		return dialect.Plain(sized("varchar", varcharLimit))
	}
	return dialect.Plain("string")
}

func stringCandidatesInStarRocks(want value.Domain, isKey bool) []change.Type {
	length := min(cmp.Or(want.BytesIn(value.UTF8), stringLimit), stringLimit)
	switch {
	case want.Family == value.Text:
		return dialect.Plain(sized("varchar", length))
	case isKey: // a VARBINARY cannot be in a primary key
		return nil
	}
	return dialect.Plain(sized("varbinary", length))
}
