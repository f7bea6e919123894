package report

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/text/plain"
)

var markdown = markup{
	titleFormat:   "### %s\n",
	boldFormat:    "**%s**",
	itemFormat:    "- %s\n",
	subitemFormat: "  - %s\n",
	taskFormat:    "- [ ] %s\n",
	lineBreak:     "<br>",
	escape:        escapeMarkdown,
	tableHeader:   markdownHeader,
	codeBlock:     markdownCode,
	limit:         60_000, // GitHub takes 65,536 characters
}

// Besides markup, these keep a name from becoming a mention, a reference to an issue or a link.
var markdownSpecials = strings.NewReplacer(
	`\`, `\\`,
	"|", `\|`,
	"`", "\\`",
	"*", `\*`,
	"[", `\[`,
	"]", `\]`,
	"~", `\~`,
	"$", `\$`,
	"<", "&lt;",
	">", "&gt;",
	"&", "&amp;",
	"@", "&#64;",
	"#", "&#35;",
	"://", "&#58;//",
	"www.", "www&#46;",
)

func escapeMarkdown(text string) string {
	return escapeAtWordEdges(markdownSpecials.Replace(plain.Line(text)), "_")
}

func markdownHeader(cells []string) string {
	return markupRow(cells) + strings.Repeat("|---", len(cells)) + "|\n"
}

// markdownCode is indented, so that it stays inside its task.
func markdownCode(text string) string {
	const indent = "  "

	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	block := fence + "\n" + plain.Lines(text) + "\n" + fence
	return indent + strings.ReplaceAll(block, "\n", "\n"+indent) + "\n"
}
