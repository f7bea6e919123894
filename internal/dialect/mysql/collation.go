package mysql

import (
	"cmp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// The names of collations that a column does not state. They are frozen: findings hash them into fingerprints.
const (
	binaryCollation  = "binary"
	unnamedCollation = "the default collation"
)

// defaultCollations are the defaults that every release shares, and that mysqldump leaves out.
var defaultCollations = map[string]string{
	"latin1": "latin1_swedish_ci",
	"ascii":  "ascii_general_ci",
	"gbk":    "gbk_chinese_ci",
}

// completeCharset completes a character set and a collation from each other, under the names of MySQL 8.
func completeCharset(charset, collation string) (string, string) {
	if rest, hasOldName := strings.CutPrefix(collation, "utf8_"); hasOldName {
		collation = "utf8mb3_" + rest
	}
	// MariaDB's uca1400 collations serve several character sets, and do not start with the name of one.
	if charset == "" && !strings.HasPrefix(collation, "uca1400") {
		charset, _, _ = strings.Cut(collation, "_")
	}
	if charset == "utf8" {
		charset = "utf8mb3"
	}
	return charset, cmp.Or(collation, defaultCollations[charset])
}

// collation takes a column that names none to have its character set's default, which ignores case.
func collation(cat *schema.Catalog, column *schema.Column) value.Collation {
	if !isText(column.Type) {
		return value.Collation{Name: binaryCollation}
	}

	name := column.Collation
	ignoresCase := name == "" || strings.HasSuffix(name, "_ci")
	// A name that says nothing of accents treats them as it treats case.
	ignoresAccents := strings.Contains(name, "_ai_") || ignoresCase && !strings.Contains(name, "_as_")
	return value.Collation{
		Name:                  cmp.Or(name, unnamedCollation),
		IgnoresCase:           ignoresCase,
		IgnoresAccents:        ignoresAccents,
		IgnoresTrailingBlanks: padsWithBlanks(cat, column),
	}
}

func padsWithBlanks(cat *schema.Catalog, column *schema.Column) bool {
	if column.Collation != "" {
		return !strings.Contains(column.Collation, "_0900_") && !strings.Contains(column.Collation, "nopad")
	}
	// Of the default collations, only MySQL 8's for utf8mb4 tells trailing blanks apart.
	isUTF8MB4 := column.Charset == "" || column.Charset == "utf8mb4"
	return cat.Engine == schema.MariaDB || isVersion5(cat) || !isUTF8MB4
}

// exactCollation tells all strings apart, even by trailing blanks where the server can.
func exactCollation(cat *schema.Catalog) string {
	switch {
	case cat.Engine == schema.MariaDB:
		return "utf8mb4_nopad_bin"
	case isVersion5(cat):
		return "utf8mb4_bin"
	}
	return "utf8mb4_0900_bin"
}
