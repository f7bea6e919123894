package goldengate

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/schema"
)

// Limits, far above what real parameter files need.
const (
	maxIncludeDepth = 20
	maxMacroDepth   = 20
	maxTokens       = 2_000_000
)

// token is a word, a 'string' or a punctuation mark. A word keeps its dots and double quotes.
type token struct {
	text  string
	first bool // on its line, and not continuing the one before
	at    schema.Location
}

func (t token) is(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(t.text, word) })
}

var tokenPattern = regexp.MustCompile(`'[^']*'|(?:"[^"]*"|[^\s,();={}'])+|\S`)

func lex(name, text string) (tokens []token) {
	number, continued := 0, false
	for line := range strings.Lines(text) {
		number++
		first := !continued
		for i, word := range tokenPattern.FindAllString(cutComment(line), -1) {
			if i == 0 && first && strings.EqualFold(word, "COMMENT") {
				break
			}
			word, continued = strings.CutSuffix(word, "&")
			if word != "" {
				tokens, first = append(tokens, token{word, first, schema.Location{File: name, Line: number}}), false
			}
		}
	}
	return tokens
}

func cutComment(line string) string {
	var quote byte
	for i := range len(line) {
		switch c := line[i]; {
		case quote == 0 && strings.HasPrefix(line[i:], "--"):
			return line[:i]
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == quote:
			quote = 0
		}
	}
	return line
}

type macro struct {
	params []string
	body   []token
}

// expander splices in OBEY and INCLUDE files, and expands macros.
type expander struct {
	files  fs.FS
	mark   string
	macros map[string]macro
	open   []string
	out    []token
	work   int
	// included holds the files that were read, by who names them and how.
	included map[[2]string]includedFile
}

type includedFile struct {
	name   string
	tokens []token
}

func expand(files fs.FS, name, text string) ([]token, error) {
	x := &expander{files: files, mark: "#", macros: map[string]macro{}, included: map[[2]string]includedFile{}, open: []string{path.Clean(name)}}
	err := x.run(lex(name, text), 0)
	return x.out, err
}

func (x *expander) run(tokens []token, depth int) (err error) {
	for len(tokens) > 0 && err == nil {
		t := tokens[0]
		if x.work++; x.work > maxTokens || depth > maxMacroDepth {
			return fmt.Errorf("%s: macros and includes expand past the limit of %d levels or %d words; look for one that calls itself", t.at, maxMacroDepth, maxTokens)
		}
		m, isCall := x.macros[strings.ToLower(t.text)]
		// INCLUDE is also a clause of DDL, which people write on a line of its own.
		includes := t.first && len(tokens) > 1 && (t.is("OBEY") || t.is("INCLUDE") && !tokens[1].is(ddlWords...))
		switch {
		case includes:
			err, tokens = x.include(tokens[1], depth), tokens[2:]
		case t.first && t.is("MACROCHAR") && len(tokens) > 1:
			x.mark, tokens = tokens[1].text, tokens[2:]
		case t.first && t.is("MACRO") && len(tokens) > 1:
			tokens, err = x.define(tokens[1:])
		case isCall:
			var arguments [][]token
			if tokens = tokens[1:]; len(tokens) > 0 && tokens[0].is("(") {
				var inner []token
				inner, tokens = group(tokens)
				arguments = splitItems(inner)
			}
			err = x.run(m.with(arguments, t), depth+1)
		case t.first && strings.HasPrefix(t.text, x.mark) && len(tokens) > 1 && tokens[1].is("("):
			err = fmt.Errorf("%s: the macro %.40s is not defined; give the library that has it, or INCLUDE it", t.at, t.text)
		default:
			x.out, tokens = append(x.out, t), tokens[1:]
		}
	}
	return err
}

func (x *expander) define(tokens []token) ([]token, error) {
	name, m := tokens[0], macro{}
	begin := slices.IndexFunc(tokens, func(t token) bool { return t.is("BEGIN") })
	for end := begin + 1; begin > 0 && end < len(tokens); end++ {
		if tokens[end].is("END") && (end+1 == len(tokens) || tokens[end+1].is(";") || tokens[end].first && tokens[end+1].first) {
			for _, t := range tokens[1:begin] {
				if strings.HasPrefix(t.text, x.mark) {
					m.params = append(m.params, t.text)
				}
			}
			m.body = tokens[begin+1 : end]
			x.macros[strings.ToLower(name.text)] = m
			if tokens = tokens[end+1:]; len(tokens) > 0 && tokens[0].is(";") {
				tokens = tokens[1:]
			}
			return tokens, nil
		}
	}
	return nil, fmt.Errorf("%s: a MACRO lacks its BEGIN or its END;", name.at) //nolint:staticcheck // the semicolon is part of the keyword
}

var nameRun = regexp.MustCompile(`[^.\s"*]+`)

// with returns the body with its parameters filled in, placed where it is called.
func (m macro) with(arguments [][]token, call token) (body []token) {
	argument := func(name string) []token {
		if at := slices.IndexFunc(m.params, func(p string) bool { return strings.EqualFold(p, name) }); at >= 0 && at < len(arguments) {
			return slices.DeleteFunc(slices.Clone(arguments[at]), func(t token) bool { return t.is("{", "}") })
		}
		return nil
	}
	for _, t := range m.body {
		if t.at = call.at; len(argument(t.text)) > 0 {
			for i, part := range argument(t.text) {
				body = append(body, token{part.text, t.first && i == 0, call.at})
			}
			continue
		}
		if t.text[0] != '\'' && t.text[0] != '"' { // a parameter can be one part of a name
			t.text = nameRun.ReplaceAllStringFunc(t.text, func(part string) string {
				if given := argument(part); len(given) == 1 && len(t.text) < 1000 {
					return given[0].text
				}
				return part
			})
		}
		body = append(body, t)
	}
	if len(body) > 0 {
		body[0].first = call.first
	}
	return body
}

func (x *expander) include(t token, depth int) error {
	key := [2]string{t.at.File, t.text}
	file, known := x.included[key]
	if !known {
		name, text, found := locate(x.files, t.at.File, t.text)
		if !found {
			return fmt.Errorf("%s: the included file %.100s was not found; put it beside %s", t.at, t.text, path.Base(t.at.File))
		}
		file = includedFile{name, lex(name, text)}
		x.included[key] = file
	}
	switch {
	case slices.Contains(x.open, file.name):
		return fmt.Errorf("%s: %s includes itself", t.at, file.name)
	case len(x.open) > maxIncludeDepth:
		return fmt.Errorf("%s: includes are nested deeper than the limit of %d", t.at, maxIncludeDepth)
	}
	x.open = append(x.open, file.name)
	err := x.run(file.tokens, depth)
	x.open = x.open[:len(x.open)-1]
	return err
}

// locate finds a file that a parameter names. Paths start at the GoldenGate home,
// above dirprm; and a copied folder often has the file beside the one that names it.
func locate(files fs.FS, from, written string) (name, text string, found bool) {
	written = strings.ReplaceAll(strings.Trim(written, `"'`), `\`, "/")
	folder := path.Dir(strings.ReplaceAll(from, `\`, "/"))
	tail := path.Join(path.Base(path.Dir(written)), path.Base(written))
	for _, name := range []string{path.Join(folder, "..", written), path.Join(folder, written), path.Join(folder, "..", tail), path.Join(folder, path.Base(written)), path.Clean(written)} {
		if files == nil {
			break
		}
		if info, err := fs.Stat(files, name); err == nil && info.Mode().IsRegular() {
			text, err := textfile.Read(files, name)
			return name, text, err == nil
		}
	}
	return "", "", false
}

// group returns what stands inside the brackets that tokens start with, and what follows them.
func group(tokens []token) (inner, rest []token) {
	depth := 0
	for i, t := range tokens {
		switch t.text {
		case "(":
			depth++
		case ")":
			if depth--; depth == 0 {
				return tokens[1:i], tokens[i+1:]
			}
		}
	}
	return tokens[min(1, len(tokens)):], nil
}

// splitItems cuts at the commas outside brackets.
func splitItems(tokens []token) (items [][]token) {
	depth, start := 0, 0
	for i := 0; i <= len(tokens); i++ {
		switch {
		case i == len(tokens) || tokens[i].text == "," && depth == 0:
			if i > start {
				items = append(items, tokens[start:i])
			}
			start = i + 1
		case tokens[i].text == "(" || tokens[i].text == "{":
			depth++
		case tokens[i].text == ")" || tokens[i].text == "}":
			depth--
		}
	}
	return items
}
