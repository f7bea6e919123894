package ddl

import (
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

var kindLetters = map[Kind]string{Word: "w", QuotedName: "q", String: "s", Number: "n", Symbol: "y"}

func showTokens(tokens []Token) string {
	var shown []string
	for _, t := range tokens {
		shown = append(shown, kindLetters[t.Kind]+"<"+t.Text+">")
	}
	return strings.Join(shown, " ")
}

func TestEachLexicalTraitChangesOneThing(t *testing.T) {
	for _, c := range []struct {
		lexicon             Lexicon
		text, without, with string
	}{
		{Lexicon{Backticks: true}, "`a`", "y<`> w<A> y<`>", "q<a>"},
		{Lexicon{UnicodeNames: true}, `U&"\0078"`, `w<U> y<&> q<\0078>`, "q<x>"},
		{Lexicon{HashInNames: true}, "a#b", "w<A> y<#> w<B>", "w<A#B>"},
		{Lexicon{DigitsStartNames: true}, "2fa", "n<2> w<FA>", "w<2FA>"},
		{Lexicon{DigitsStartNames: true}, "t.2fa", "w<T> n<.2> w<FA>", "w<T> y<.> w<2FA>"},
		{Lexicon{DoubleQuotedText: true}, `"a"`, "q<a>", "s<a>"},
		{Lexicon{DollarQuotes: true}, "$t$a$t$ $1", "w<$T$A$T$> w<$1>", "s<a> w<$1>"},
		{Lexicon{ChosenQuotes: true}, "nq'[a]'", "w<NQ> s<[a]>", "s<a>"},
		{Lexicon{EscapesInStrings: true}, `'a\tb\%'`, `s<a\tb\%>`, "s<a\tb\\%>"},
		{Lexicon{EscapesInNames: true}, `"a\tb"`, `q<a\tb>`, "q<a\tb>"},
		{Lexicon{EscapeStrings: true}, `e'\n'`, `w<E> s<\n>`, "s<\n>"},
		{Lexicon{HashComments: true}, "a #b", "w<A> y<#> w<B>", "w<A>"},
		{Lexicon{NestedComments: true}, "/*/**/a*/b", "w<A> y<*> y</> w<B>", "w<B>"},
		{Lexicon{ExecutableComment: func(*Lexer) int { return len("/*+") }}, "/*+a*/b", "w<B>", "w<A> w<B>"},
	} {
		if got := showTokens(Tokenize(&Syntax{}, c.text)); got != c.without {
			t.Errorf("%s without the trait: %s, want %s", c.text, got, c.without)
		}
		if got := showTokens(Tokenize(&Syntax{Lexicon: c.lexicon}, c.text)); got != c.with {
			t.Errorf("%s with the trait: %s, want %s", c.text, got, c.with)
		}
	}
}

func TestStandardTokens(t *testing.T) {
	for text, want := range map[string]string{
		"1.5e-3 .5 1e 1.2.3":     "n<1.5E-3> n<.5> n<1> w<E> n<1.2> n<.3>",
		"a::b<>c||-d":            "w<A> y<::> w<B> y<<>> w<C> y<||> y<-> w<D>",
		`'it''s' N'x' "a""b"`:    `s<it's> s<x> q<a"b>`,
		"\ufeffa\u00a0b\u3000订单": "w<A> w<B> w<订单>",
		"a -- b\nc /* d */ e":    "w<A> w<C> w<E>",
		"a 'never closed":        "w<A>",
	} {
		if got := showTokens(Tokenize(&Syntax{}, text)); got != want {
			t.Errorf("%q: %s, want %s", text, got, want)
		}
	}
}

func TestTokensKnowTheirPlace(t *testing.T) {
	got := Tokenize(&Syntax{}, "a(\r\n'x\ny' b\rc")
	want := []Token{
		{Raw: "a", Text: "A", Kind: Word, Line: 1, First: true},
		{Raw: "(", Text: "(", Kind: Symbol, Line: 1},
		{Raw: "'x\ny'", Text: "x\ny", Kind: String, Line: 2, First: true, Spaced: true},
		{Raw: "b", Text: "B", Kind: Word, Line: 3, Spaced: true},
		{Raw: "c", Text: "C", Kind: Word, Line: 4, First: true, Spaced: true},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestTokensDoNotDependOnHowTheInputArrives(t *testing.T) {
	syntax := &Syntax{Lexicon: Lexicon{Backticks: true, DollarQuotes: true, ChosenQuotes: true, EscapesInStrings: true, UnicodeNames: true}}
	pieces := []string{"a", "word", "q'", "U&", "$$", "'", `"`, "`", `\`, "1", ".", "e", "-", "/*", "*/", ":", "[", "]", " ", "\r", "\n", "\u00a0"}

	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")

		var got []Token
		l := newLexer(newClient(syntax), iotest.OneByteReader(strings.NewReader(text)), 2)
		for l.SkipBlanks(); l.Byte(0) != eof; l.SkipBlanks() {
			var token Token
			l.next(&token)
			if token.Kind != End {
				got = append(got, token)
			}
		}
		if want := Tokenize(syntax, text); !slices.Equal(got, want) {
			t.Errorf("byte by byte %s, at once %s", showTokens(got), showTokens(want))
		}
	})
}
