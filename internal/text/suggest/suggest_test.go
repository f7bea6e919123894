package suggest

import "testing"

func TestHint(t *testing.T) {
	known := []string{"src", "tgt", "ORDERS", "order", "borders", "charset-expansion"}
	for typed, want := range map[string]string{
		"scr":             "; did you mean src?",
		"orders":          "; did you mean ORDERS?",
		"ordes":           "; did you mean ORDERS?", // the first of two that are as near
		"ordr":            "; did you mean order?",
		"charset_expansn": "; did you mean charset-expansion?",
		"charset_expans":  "",
		"dst":             "",
		"":                "",
	} {
		if got := Hint(typed, known); got != want {
			t.Errorf("Hint(%q) = %q, want %q", typed, got, want)
		}
	}
}
