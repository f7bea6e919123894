package ddl

import "testing"

func TestSkipClause(t *testing.T) {
	list := NewClauses(`
		PACK [<number>]
		PACK FOR READ|WRITE [LOW|HIGH]
		KEEP IN [<label>] [(...)]
		OWNED BY <name> {, <name>}
		NOTE <value>
		(...)`)

	for text, left := range map[string]string{
		"pack":                          "",
		"PACK 3 x":                      "x",
		"PACK FOR READ HIGH x":          "x",
		"PACK FOR ever":                 "FOR ever",
		`"PACK"`:                        `"PACK"`,
		"KEEP IN a.b (c (d)) x":         "x",
		"KEEP IN PACK":                  "PACK",
		"KEEP IN PARTITION BY":          "PARTITION BY",
		"KEEP IN a (SUBPARTITION s)":    "(SUBPARTITION s)",
		"OWNED BY a, &&b._c, ${d}, 'e'": ", 'e'",
		"OWNED x":                       "OWNED x",
		"NOTE = -1 x":                   "x",
		"NOTE =":                        "NOTE =",
		"(a) x":                         "x",
		"":                              "",
	} {
		p := newParser(&Syntax{}, text)
		p.SkipClause(list)
		if got := Join(p.Rest()); got != left {
			t.Errorf("%s leaves %q, want %q", text, got, left)
		}
	}
}
