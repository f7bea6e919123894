package value

import "testing"

func TestWidth(t *testing.T) {
	tests := []struct {
		charset *Charset
		text    string
		want    int
	}{
		{UTF8, "xé汉😀", 10},
		{CESU8, "😀", 6},
		{UTF16, "x😀", 6},
		{UTF32, "x😀", 8},
		{BMP, "😀", -1},
		{UCS2, "😀", -1},
		{ASCII, "é", -1},
		{Latin1, "€", -1},
		{Windows1252, "é€", 2},
		{GBK, "x漢", 3},
		{GBK, "€", -1},
		{GB2312, "汉", 2},
		{GB2312, "漢", -1},
		{GB18030, "😀", 4},
		{ShiftJIS, "ｱあ", 3},
	}
	for _, test := range tests {
		if got := test.charset.Width(test.text); got != test.want {
			t.Errorf("%s in %s takes %d bytes, want %d", test.text, test.charset.NeutralName(), got, test.want)
		}
	}
}

func TestRepertoire(t *testing.T) {
	got := ASCII.Repertoire()
	if len(got) != 127 || got[0] != 1 || got[126] != 127 {
		t.Errorf("got %v, want 1 to 127", got)
	}
}

func TestGarbled(t *testing.T) {
	tests := []struct {
		from, to *Charset
		want     string
	}{
		{ASCII, UTF8, ""},
		{BMP, UTF8, ""},
		{GB2312, GBK, ""},
		{Latin1, UTF8, "é"},
		{GBK, UTF8, "汉"},
		{CESU8, UTF8, "😀"},
		{Latin1, Latin9, "¤"}, // none of the familiar characters shows it
	}
	for _, test := range tests {
		if got := Garbled(test.from, test.to); got != test.want {
			t.Errorf("%s to %s garbles %q, want %q", test.from.NeutralName(), test.to.NeutralName(), got, test.want)
		}
	}
}

func TestBytesIn(t *testing.T) {
	tests := []struct {
		text Domain
		in   *Charset
		want int64
	}{
		{chars(10, UTF8), UTF8, 40},
		{chars(10, ASCII), UTF16, 20},
		{octets(10, Windows1252), UTF8, 30},
		{anyText, UTF8, 0},
	}
	for i, test := range tests {
		if got := test.text.BytesIn(test.in); got != test.want {
			t.Errorf("%d: got %d, want %d", i, got, test.want)
		}
	}
}

func TestCollision(t *testing.T) {
	blind := Collation{IgnoresCase: true, IgnoresAccents: true, IgnoresTrailingBlanks: true}
	tests := []struct {
		source, target Collation
		want           string // the value that collides with "a" or "e"
	}{
		{Collation{}, blind, "A"},
		{Collation{IgnoresCase: true}, blind, "é"},
		{Collation{IgnoresCase: true, IgnoresAccents: true}, blind, "a "},
		{blind, blind, ""},
		{blind, Collation{}, ""},
	}
	for _, test := range tests {
		_, got, _, found := Collision(test.source, test.target)
		if got != test.want || found != (test.want != "") {
			t.Errorf("%+v into %+v: got %q, want %q", test.source, test.target, got, test.want)
		}
	}
}
