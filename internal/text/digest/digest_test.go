package digest

import "testing"

func TestAppendKeepsTextsApart(t *testing.T) {
	if got := string(Append([]byte(">"), "ab", "", "é")); got != ">2:ab0:2:é" {
		t.Errorf("got %q", got)
	}
}

func TestDigestsAreFrozen(t *testing.T) {
	// printf 9:type-loss6:orders | sha256sum
	if got := Strings("type-loss", "orders"); got != "790a1155f5387740" {
		t.Errorf("got %s", got)
	}
}
