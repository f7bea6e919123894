package lake

import (
	"fmt"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// longText is the length from which text is given a STRING in place of a VARCHAR.
const longText = 65535

// icebergCandidates has only the types that Spark can declare.
func icebergCandidates(cat *schema.Catalog, want value.Domain, _ bool) []change.Type {
	switch want.Family {
	case value.Number, value.Bits:
		return dialect.Plain("int", "long", decimalFor("decimal", want))
	case value.Float:
		return dialect.Plain("float", "double")
	case value.Bool:
		return dialect.Plain("boolean")
	case value.Text:
		return dialect.Plain("string")
	case value.Binary:
		return dialect.Plain("binary")
	case value.Timestamp:
		if want.Zone == value.Naive {
			return dialect.Plain("date", "timestamp")
		}
		return dialect.Plain("date", "timestamptz")
	case value.Array, value.Map, value.Struct:
		types := dialect.Types{Domain: icebergDomain, Candidates: icebergCandidates}
		return dialect.NestedCandidate(types, cat, want, dialect.NestedWords{Array: "list", Map: "map", Struct: "struct"})
	}
	return nil
}

func paimonCandidates(cat *schema.Catalog, want value.Domain, _ bool) []change.Type {
	switch want.Family {
	case value.Number:
		return dialect.Plain("TINYINT", "SMALLINT", "INT", "BIGINT", decimalFor("DECIMAL", want))
	case value.Bits:
		return dialect.Plain("INT", "BIGINT", decimalFor("DECIMAL", want))
	case value.Float:
		return dialect.Plain("FLOAT", "DOUBLE")
	case value.Bool:
		return dialect.Plain("BOOLEAN")
	case value.Text:
		if chars := want.MaxChars(); chars > 0 && chars < longText {
			return dialect.Plain(fmt.Sprintf("VARCHAR(%d)", chars))
		}
		return dialect.Plain("STRING")
	case value.Binary:
		return dialect.Plain("BYTES")
	case value.Timestamp:
		zone := ""
		if want.Zone != value.Naive {
			zone = "WITH LOCAL TIME ZONE"
		}
		return dialect.Plain("DATE", withFraction("TIMESTAMP", want.Fraction, zone))
	case value.Time:
		return dialect.Plain(fmt.Sprintf("TIME(%d)", min(want.Fraction, milliseconds)))
	case value.Array, value.Map, value.Struct:
		types := dialect.Types{Domain: paimonDomain, Candidates: paimonCandidates}
		return dialect.NestedCandidate(types, cat, want, dialect.NestedWords{Array: "ARRAY", Map: "MAP", Struct: "ROW"})
	}
	return nil
}

func decimalFor(name string, want value.Domain) string {
	precision, scale := dialect.DecimalSize(want.AsNumber(), maxPrecision, maxPrecision)
	return fmt.Sprintf("%s(%d, %d)", name, precision, scale)
}
