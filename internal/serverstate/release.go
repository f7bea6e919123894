package serverstate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Release is the numbers of a version, such as 8, 4 and 2. It is empty if the version is not known.
type Release []int

var number = regexp.MustCompile(`\d+`)

// ReleaseOf reads a version such as "8.4.2" or "18beta1".
func ReleaseOf(version string) Release {
	var release Release
	for _, digits := range number.FindAllString(version, -1) {
		n, _ := strconv.Atoi(digits) // an absurd number only sorts last
		release = append(release, n)
	}
	return release
}

// Before reports whether the release is known, and older than another.
func (r Release) Before(other ...int) bool {
	return len(r) > 0 && slices.Compare(r, other) < 0
}

// From reports whether the release is known, and no older than another.
func (r Release) From(other ...int) bool {
	return len(r) > 0 && slices.Compare(r, other) >= 0
}

// Series returns its first numbers.
func (r Release) Series(length int) Release {
	return r[:min(length, len(r))]
}

// String writes the numbers with dots between them.
func (r Release) String() string {
	var numbers []string
	for _, n := range r {
		numbers = append(numbers, strconv.Itoa(n))
	}
	return strings.Join(numbers, ".")
}
