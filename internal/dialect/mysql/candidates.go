package mysql

import (
	"cmp"
	"fmt"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Longer values than these are given a LOB, which leaves room in the row.
const (
	longestVarchar   = maxVaryingLength / maxBytesPerUTF8MB4
	longestVarbinary = 8000
)

func candidates(cat *schema.Catalog, want value.Domain, isKey bool) []change.Type {
	// Keys and labels that differ on the source must not collide.
	comparesExactly := isKey || len(want.Labels) > 0

	types := dialect.Plain(candidateNames(want)...)
	for i := range types {
		if !isText(types[i].Type) {
			continue
		}
		types[i].Charset = "utf8mb4"
		if comparesExactly {
			types[i].Collation = exactCollation(cat)
		}
	}
	return types
}

func candidateNames(want value.Domain) []string {
	switch want.Family {
	case value.Number:
		return numberCandidates(want)
	case value.Float:
		return []string{"float", "double"}
	case value.Bool:
		return []string{booleanType}
	case value.Text:
		return stringCandidates(want.MaxChars(), longestVarchar, "varchar", "text")
	case value.Binary:
		return stringCandidates(want.Bytes, longestVarbinary, "varbinary", "blob")
	case value.Bits:
		return []string{sized("bit", min(cmp.Or(want.Chars, maxBits), maxBits))}
	case value.Timestamp:
		if want.Zone == value.Naive {
			return []string{"date", withFraction("datetime", want.Fraction)}
		}
		return []string{"date", withFraction("timestamp", want.Fraction), withFraction("datetime", want.Fraction)}
	case value.Time:
		return []string{withFraction("time", want.Fraction)}
	case value.UUID:
		return []string{"char(36)"}
	case value.JSON, value.Array, value.Map, value.Struct:
		return []string{"json"}
	case value.Enum:
		return []string{withLabels("enum", want.Labels)}
	case value.Set:
		return []string{withLabels("set", want.Labels)}
	}
	return nil
}

func numberCandidates(want value.Domain) []string {
	sign := ""
	if want.Min != nil && want.Min.Sign() == 0 {
		sign = " unsigned"
	}
	precision, scale := dialect.DecimalSize(want, maxPrecision, maxScale)
	decimal := fmt.Sprintf("decimal(%d,%d)", precision, scale)
	return []string{"tinyint" + sign, "smallint" + sign, "int" + sign, "bigint" + sign, decimal}
}

// stringCandidates offers the type that stays in the row if the length allows, and then the LOBs.
func stringCandidates(length, longestInRow int64, inRow, lob string) []string {
	var names []string
	if length > 0 && length <= longestInRow {
		names = append(names, sized(inRow, length))
	}
	return append(names, lob, "medium"+lob, "long"+lob)
}
