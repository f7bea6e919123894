package glob

import (
	"regexp"
	"strings"
)

var (
	// likeToRegexp takes a pattern that has been through regexp.QuoteMeta.
	likeToRegexp    = strings.NewReplacer(`\\\\`, `\\`, `\\_`, "_", `\\%`, "%", "_", ".", "%", ".*")
	escapeWildcards = strings.NewReplacer(`\`, `\\`, "_", `\_`, "%", `\%`)
)

// LikeToRegexp turns a pattern of SQL's LIKE into a regular expression without anchors.
func LikeToRegexp(pattern string) string {
	return likeToRegexp.Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "_")))
}

// EscapeLike returns the pattern of LIKE that matches one text and no other.
func EscapeLike(text string) string {
	return escapeWildcards.Replace(text)
}
