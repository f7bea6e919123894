package value

// Collation is which differences a comparison of text ignores.
type Collation struct {
	Name                  string
	IgnoresCase           bool
	IgnoresAccents        bool
	IgnoresTrailingBlanks bool
}

// Collision returns two values that the source tells apart and the target does not.
func Collision(source, target Collation) (a, b string, grade Grade, found bool) {
	switch {
	case target.IgnoresCase && !source.IgnoresCase:
		return "a", "A", Rare, true
	case target.IgnoresAccents && !source.IgnoresAccents:
		return "e", "é", Rare, true
	case target.IgnoresTrailingBlanks && !source.IgnoresTrailingBlanks:
		return "a", "a ", Edge, true
	}
	return "", "", Edge, false
}
