package all

import "github.com/driftcheck/driftcheck/internal/dialect"

// shareCharsetNames lets each dialect read the other engines' names for character sets,
// so that a user can say AL32UTF8 of any source. It returns the dialects.
func shareCharsetNames(dialects []*dialect.Dialect) []*dialect.Dialect {
	for _, own := range dialects {
		for _, other := range dialects {
			bothHaveNames := own.Charsets != nil && other.Charsets != nil
			if bothHaveNames && own.Charsets != other.Charsets {
				own.Charsets.Foreign = append(own.Charsets.Foreign, other.Charsets)
			}
		}
	}
	return dialects
}
