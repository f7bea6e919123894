package all

// A dialect also reads the other engines' names for character sets, so that a
// user can say AL32UTF8 of any source. Only this list knows who the others are.
func init() {
	for _, own := range All {
		for _, other := range All {
			bothHaveNames := own.Charsets != nil && other.Charsets != nil
			if bothHaveNames && own.Charsets != other.Charsets {
				own.Charsets.Foreign = append(own.Charsets.Foreign, other.Charsets)
			}
		}
	}
}
