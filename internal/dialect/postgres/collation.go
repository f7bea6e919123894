package postgres

import (
	"cmp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func (x *typeIndex) collation(cat *schema.Catalog, c *schema.Column) value.Collation {
	if c.Type == "citext" || strings.HasSuffix(c.Type, ".citext") {
		return value.Collation{Name: "citext", IgnoresCase: true}
	}
	name := c.Collation
	if len(cat.Collations) > 0 && name == "" {
		if domain := x.userType(cat, c.Type); domain != nil {
			name = domain.Collation
		}
	}
	for _, loose := range cat.Collations {
		if loose.Name == name {
			return looseCollation(loose)
		}
	}
	return value.Collation{Name: cmp.Or(c.Collation, "default")}
}

// looseCollation reads ICU's strength from a locale, in its present or its older syntax.
func looseCollation(loose schema.Collation) value.Collation {
	locale := strings.ToLower(loose.Locale)
	has := func(present, older string) bool {
		return strings.Contains(locale, present) || strings.Contains(locale, older)
	}
	isPrimary := has("-ks-level1", "colstrength=primary")
	isSecondary := has("-ks-level2", "colstrength=secondary")
	hasCaseLevel := has("-kc", "colcaselevel=yes") && !strings.Contains(locale, "-kc-false")
	return value.Collation{Name: loose.Name, IgnoresAccents: isPrimary, IgnoresCase: (isPrimary || isSecondary) && !hasCaseLevel}
}
