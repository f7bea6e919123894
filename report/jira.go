package report

import (
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/plain"
)

// A backslash does not escape a bar or itself in every release of Jira, and entities do.
var (
	jiraSpecials = strings.NewReplacer("&", "&amp;", `\`, "&#92;", "|", "&#124;", "{", "&#123;", "}", "&#125;", "[", "&#91;", "]", "&#93;", "<", "&lt;",
		"!", "&#33;", "*", "&#42;", "^", "&#94;", "~", "&#126;", "+", "&#43;", "??", "&#63;?", "://", "&#58;//", "#", "&#35;")
	iconParts = strings.NewReplacer("(", "&#40;", ")", "&#41;", ":", "&#58;")
	icon      = regexp.MustCompile(`(?:\((?:[xiny/?]|on|off|flag|flagoff)\)|:[()DP]|;\))\)*`)
	noformat  = regexp.MustCompile(`(?i)\{(noformat)`)
)

var jira = markup{
	escape: func(text string) string {
		// Icons come last, because an entity's semicolon and a bracket make one.
		return icon.ReplaceAllStringFunc(escapeAtEdges(jiraSpecials.Replace(plain.Line(text)), "_-"), iconParts.Replace)
	},
	lineBreak: ` \\ `, title: "h3. %s\n", bold: "*%s*", item: "* %s\n", subitem: "* %s\n", task: "\n(off) %s\n",
	header: func(cells []string) string { return "||" + strings.Join(cells, "||") + "||\n" },
	row:    func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" },
	code: func(text string) string {
		return "{noformat}\n" + noformat.ReplaceAllString(plain.Lines(text), "{ $1") + "\n{noformat}\n"
	},
	limit: 28_000, // Jira takes 32,767 characters
}
