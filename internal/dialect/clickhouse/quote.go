package clickhouse

import "strings"

var (
	nameEscapes    = strings.NewReplacer(`\`, `\\`, "`", "``")
	literalEscapes = strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`, "\r", `\r`)
)

func quote(name string) string { return "`" + nameEscapes.Replace(name) + "`" }

func literal(text string) string { return "'" + literalEscapes.Replace(text) + "'" }
