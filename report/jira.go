package report

import (
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/plain"
)

var jira = markup{
	titleFormat:   "h3. %s\n",
	boldFormat:    "*%s*",
	itemFormat:    "* %s\n",
	subitemFormat: "* %s\n",
	taskFormat:    "\n(off) %s\n",
	lineBreak:     ` \\ `,
	escape:        escapeJira,
	tableHeader:   jiraHeader,
	codeBlock:     jiraCode,
	limit:         28_000, // Jira takes 32,767 characters
}

// A backslash does not escape a bar or itself in every release of Jira, and entities do.
var jiraSpecials = strings.NewReplacer(
	"&", "&amp;",
	`\`, "&#92;",
	"|", "&#124;",
	"{", "&#123;",
	"}", "&#125;",
	"[", "&#91;",
	"]", "&#93;",
	"<", "&lt;",
	"!", "&#33;",
	"*", "&#42;",
	"^", "&#94;",
	"~", "&#126;",
	"+", "&#43;",
	"??", "&#63;?",
	"://", "&#58;//",
	"#", "&#35;",
)

var (
	// jiraIcon is what Jira draws as a picture, such as (x) and :D.
	jiraIcon      = regexp.MustCompile(`(?:\((?:[xiny/?]|on|off|flag|flagoff)\)|:[()DP]|;\))\)*`)
	jiraIconParts = strings.NewReplacer("(", "&#40;", ")", "&#41;", ":", "&#58;")

	jiraNoformat = regexp.MustCompile(`(?i)\{(noformat)`)
)

func escapeJira(text string) string {
	text = jiraSpecials.Replace(plain.Line(text))
	text = escapeAtWordEdges(text, "_-")
	// Icons come last, because an entity's semicolon and a bracket make one.
	return jiraIcon.ReplaceAllStringFunc(text, jiraIconParts.Replace)
}

func jiraHeader(cells []string) string {
	return "||" + strings.Join(cells, "||") + "||\n"
}

// jiraCode splits a tag that would end the block, since nothing escapes one there.
func jiraCode(text string) string {
	return "{noformat}\n" + jiraNoformat.ReplaceAllString(plain.Lines(text), "{ $1") + "\n{noformat}\n"
}
