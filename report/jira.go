package report

import (
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/plain"
)

// A backslash does not escape a bar or itself in every release of Jira, and entities do.
var (
	jiraSpecials = strings.NewReplacer("&", "&amp;", `\`, "&#92;", "|", "&#124;", "{", "&#123;", "}", "&#125;", "[", "&#91;", "]", "&#93;", "<", "&lt;",
		"!", "&#33;", "*", "&#42;", "^", "&#94;", "~", "&#126;", "+", "&#43;", "??", "&#63;?", "://", "&#58;//", "#", "&#35;",
		" _", ` \_`, "._", `.\_`, " -", ` \-`, "(x)", `\(x)`, "(i)", `\(i)`, "(n)", `\(n)`, "(y)", `\(y)`)
	noformat = regexp.MustCompile(`(?i)\{(noformat)`)
)

var jira = markup{
	escape: func(text string) string {
		if text = jiraSpecials.Replace(plain.Line(text)); strings.HasPrefix(text, "_") || strings.HasPrefix(text, "-") {
			return `\` + text
		}
		return text
	},
	lineBreak: ` \\ `, title: "h3. %s\n", bold: "*%s*", item: "* %s\n", subitem: "* %s\n", task: "\n(off) %s\n",
	header: func(cells []string) string { return "||" + strings.Join(cells, "||") + "||\n" },
	row:    func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" },
	code: func(text string) string {
		return "{noformat}\n" + noformat.ReplaceAllString(plain.Lines(text), "{ $1") + "\n{noformat}\n"
	},
	limit: 28_000, // Jira takes 32,767 characters
}
