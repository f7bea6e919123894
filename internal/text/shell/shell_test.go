package shell

import "testing"

func TestQuote(t *testing.T) {
	for word, want := range map[string]string{
		"orders":    `'orders'`,
		"":          `''`,
		"it's $1":   `'it'\''s $1'`,
		"`a` \"b\"": "'`a` \"b\"'",
	} {
		if got := Quote(word); got != want {
			t.Errorf("Quote(%q) = %s, want %s", word, got, want)
		}
	}
}

func TestJoinQuotesOnlyWhereNeeded(t *testing.T) {
	got := Join("compare", "oracle:订单.sql", "--table", "shop.*", "", "a b", "k=v,w")
	want := `compare oracle:订单.sql --table 'shop.*' '' 'a b' k=v,w`
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
