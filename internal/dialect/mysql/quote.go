package mysql

import "strings"

// Quote always quotes, since the reserved words grow with every release.
func Quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

var literalEscapes = strings.NewReplacer(
	`\`, `\\`,
	"'", "''",
	"\n", `\n`,
	"\r", `\r`,
	"\x00", `\0`,
	"\x1a", `\Z`, // it ends a file on Windows
)

// Literal writes a string with backslash escapes.
func Literal(text string) string { return "'" + literalEscapes.Replace(text) + "'" }

// keepCarriageReturns doubles a CR that ends a line, of which the client drops one.
// Only a name can hold one, since it has no escapes.
func keepCarriageReturns(statement string) string {
	return strings.ReplaceAll(statement, "\r\n", "\r\r\n")
}
