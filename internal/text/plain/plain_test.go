package plain

import "testing"

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		"it's 订单\u00a0\\n":     "it's 订单\u00a0\\n",
		"a\r\n\tb":             `a\r\n\tb`,
		"\x1b[2J\x7f":          `\x1b[2J\x7f`,
		"\u0085\u202e\u2028":   `\u0085\u202e\u2028`,
		"\uffff":               `\uffff`,
		"caf\xe9 and \xff\xfe": "caf\ufffd and \ufffd",
	} {
		if got := Line(text); got != want {
			t.Errorf("Line(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLinesKeepsOnlyLineFeeds(t *testing.T) {
	if got := Lines("a\r\nb\x00\n"); got != "a\\r\nb\\x00\n" {
		t.Errorf("got %q", got)
	}
}
