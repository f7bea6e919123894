package dialect

import (
	"strconv"
	"strings"
)

// SplitType cuts a type in its one spelling into what precedes the first
// parenthesis and its first two numbers, which are 0 when absent.
func SplitType(declared string) (name string, sizes [2]int) {
	name, rest, _ := strings.Cut(declared, "(")
	numbers := strings.FieldsFunc(rest, func(r rune) bool { return r != '-' && (r < '0' || r > '9') })
	for i := range min(len(numbers), len(sizes)) {
		// No real size is this large, and a snapshot's must not make 10^n take minutes.
		if n, err := strconv.Atoi(numbers[i]); err == nil && (n >= -1000 && n <= 1000 || isLength(name) && n > 0) {
			sizes[i] = n
		}
	}
	return name, sizes
}

func isLength(name string) bool {
	name = strings.ToLower(name)
	for _, part := range []string{"char", "bit", "binary", "raw", "rowid", "fixed", "vector"} {
		if strings.Contains(name, part) {
			return true
		}
	}
	return false
}
