package ddl

import (
	"cmp"
	"slices"
	"strings"
)

// Kind is the kind of a token.
type Kind uint8

// The kinds of token. End stands for the lack of one.
const (
	End Kind = iota
	Word
	QuotedName
	String
	Number
	Symbol
)

// Token is a piece of SQL.
type Token struct {
	// Raw is the token as it was written.
	Raw string
	// Text is a word in upper case, or what stood between quotes.
	Text string
	Line int32
	Kind Kind
	// Spaced is set if blanks or a comment came before it.
	Spaced bool
	// First is set if it starts its line.
	First bool
}

// Is reports whether the token is this keyword or symbol.
func (t Token) Is(text string) bool {
	return t.Text == text && t.isBare()
}

// isBare reports whether it is a word or a symbol. The loops that see every token use it in place of Is, which copies the token.
func (t *Token) isBare() bool { return t.Kind == Word || t.Kind == Symbol }

// IsAny reports whether the token is one of these keywords or symbols.
func (t Token) IsAny(texts ...string) bool {
	return t.isBare() && slices.Contains(texts, t.Text)
}

// IsName reports whether the token can name something.
func (t Token) IsName() bool {
	return t.Kind == Word || t.Kind == QuotedName || t.Kind == String && t.Raw[0] == '"'
}

// IndexOf returns the place of the first token that is one of these keywords or symbols, or -1.
func IndexOf(tokens []Token, texts ...string) int {
	for i := range tokens {
		if t := &tokens[i]; t.isBare() && slices.Contains(texts, t.Text) {
			return i
		}
	}
	return -1
}

// Contains reports whether any token is one of these keywords or symbols.
func Contains(tokens []Token, texts ...string) bool { return IndexOf(tokens, texts...) >= 0 }

// Tokenize cuts a piece of SQL, such as an expression, into tokens.
func Tokenize(syntax *Syntax, text string) []Token { return tokenize(newClient(syntax), text) }

func tokenize(client *Client, text string) []Token {
	// The lexer grows a buffer that is more than half full.
	l := newLexer(client, strings.NewReader(text), 2*len(text)+16)

	var tokens []Token
	for l.SkipBlanks(); l.Byte(0) != eof; l.SkipBlanks() {
		var t Token
		l.next(&t)
		if t.Kind != End {
			tokens = append(tokens, t)
		}
	}
	return tokens
}

// Join writes tokens as text, on one line and without comments.
func Join(tokens []Token) string {
	if len(tokens) == 1 {
		return tokens[0].Raw
	}

	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && t.Spaced {
			text.WriteByte(' ')
		}
		text.WriteString(cmp.Or(t.Raw, t.Text))
	}
	return text.String()
}

// JoinLines is Join for a whole statement, which keeps its line breaks. Some clients limit a line's length.
func JoinLines(tokens []Token) string {
	var text strings.Builder
	start := 0
	for i, t := range tokens {
		if i == 0 || !t.First {
			continue
		}
		text.WriteString(Join(tokens[start:i]))
		text.WriteByte('\n')
		if !t.Is(")") {
			text.WriteString("  ")
		}
		start = i
	}
	text.WriteString(Join(tokens[start:]))
	return text.String()
}

// unwrap removes parentheses that enclose the whole.
func unwrap(tokens []Token) []Token {
	for range maxNesting {
		if !isEnclosed(tokens) {
			break
		}
		tokens = tokens[1 : len(tokens)-1]
	}
	return tokens
}

// isEnclosed reports whether the first token is a parenthesis that the last one closes.
func isEnclosed(tokens []Token) bool {
	if len(tokens) < 2 || !tokens[0].Is("(") {
		return false
	}

	depth := 0
	for i, t := range tokens {
		if t.Is("(") {
			depth++
		} else if t.Is(")") {
			depth--
		}
		if depth == 0 {
			return i == len(tokens)-1
		}
	}
	return false
}
