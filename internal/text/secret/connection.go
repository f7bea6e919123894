package secret

import (
	"regexp"
	"strings"
)

var (
	// otherLogins are the forms that have no @ to go by, or that are a whole command line.
	otherLogins = regexp.MustCompile(`(?i)` + strings.Join([]string{
		`\bjdbc:|:thin:|:oci8?:`,
		`/.*\sas\s+sys[a-z]+\s*$`,
		`\bidentified\s+by\b`,
		`\s-[puh]\S+.*\s-p\S|^(mysql|mariadb)\S*\s(.*\s)?-p\S`,
		`^[^:/]+:(\d+|\*):[^:]*:[^:]+:.`, // a line of .pgpass
	}, "|"))
	// portThatIsNone is a URL that lacks its @host, so that the password stands where a port would.
	portThatIsNone = regexp.MustCompile(`://[^/:@\[]*:\d*[^\d/?,]`)

	drive = regexp.MustCompile(`^[A-Za-z]:[\\/]`)
	// enginePrefix is also how user:password starts.
	enginePrefix = regexp.MustCompile(`^[A-Za-z]+:`)
	// pathStart is what no login starts with.
	pathStart = regexp.MustCompile(`^(\.{0,2}|~)[\\/]`)
	// moment is what follows the @ of a history: a time, an SCN, an LSN or a binlog position.
	moment = regexp.MustCompile(`^(latest|now|\d{4}-\d\d-\d\d.*|(scn:)?\d+|[0-9A-Fa-f]{1,8}/[0-9A-Fa-f]{1,8}|[\w-]+\.\d{6}:\d+)$`)
	// fileExtension has those of the files that driftcheck reads and writes, and that are no top-level domain.
	fileExtension = regexp.MustCompile(`(?i)\.(sql|ddl|gz|json|jsonl|toml|ya?ml|properties|prm|oby|txt|lst|csv|xml|html|sarif)$`)
)

// MayHold reports whether a word looks like a connection string with a password, even a mistyped one.
// A path and a moment in a history do not, unless they cannot be told from one.
func MayHold(word string) bool {
	if inSetting.MatchString(word) || otherLogins.MatchString(word) {
		return true
	}

	at := strings.LastIndex(word, "@")
	if at < 0 {
		return portThatIsNone.MatchString(word)
	}
	login := word[:at]
	if scheme, userinfo, isURL := strings.Cut(login, "://"); isURL {
		return strings.ContainsAny(userinfo, ":/") || strings.ContainsAny(scheme, "/@:")
	}
	return strings.ContainsAny(login, ":/") && !isPath(login, word[at+1:])
}

// isPath judges a word by what stands before and after its last @.
func isPath(before, after string) bool {
	if drive.MatchString(before) {
		before = before[len("C:"):]
	}
	if fileExtension.MatchString(after) && !strings.Contains(before, "@") {
		before = enginePrefix.ReplaceAllString(before, "")
		return !strings.Contains(before, ":")
	}
	return !strings.Contains(before, ":") && (pathStart.MatchString(before) || moment.MatchString(after))
}

// MayContinue reports whether two words look like a connection string that a shell has cut at a blank in its password.
func MayContinue(first, second string) bool {
	rest, _, hasHost := strings.Cut(second, "@")
	isWholeItself := strings.ContainsAny(rest, ":/")
	isFirstWhole := strings.Contains(first, "@") || fileExtension.MatchString(first)
	return hasHost && !isWholeItself && !isFirstWhole && MayHold(first+" "+second)
}
