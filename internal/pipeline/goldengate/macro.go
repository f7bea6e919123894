package goldengate

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// Limits, far above what real parameter files need.
const (
	maxIncludeDepth = 20
	maxMacroDepth   = 20
	maxTokens       = 2_000_000
	// maxNameLength ends the growth of a name that macros keep doubling.
	maxNameLength = 1000
)

// expander splices in OBEY and INCLUDE files, and expands macros.
type expander struct {
	files fs.FS
	// macroChar starts the name of a macro or of its parameter.
	macroChar string
	// macros holds the macros by their names in lower case.
	macros map[string]macro
	// included holds the files that were read, and openFiles those that are being expanded.
	included  map[inclusion]includedFile
	openFiles []string

	tokensSeen int
	output     []token
}

// inclusion is a path as it is written in a file.
type inclusion struct {
	from, written string
}

type includedFile struct {
	name   string
	tokens []token
}

// expand returns a parameter file's tokens, with no macro and no include left.
func expand(files fs.FS, file pipeline.File) ([]token, error) {
	e := &expander{
		files:     files,
		macroChar: "#",
		macros:    map[string]macro{},
		included:  map[inclusion]includedFile{},
		openFiles: []string{path.Clean(file.Name)},
	}
	if err := e.expandAll(lex(file), 0); err != nil {
		return nil, err
	}
	return e.output, nil
}

// expandAll expands tokens that are inside depth calls of macros.
func (e *expander) expandAll(tokens []token, depth int) error {
	for len(tokens) > 0 {
		e.tokensSeen++
		if e.tokensSeen > maxTokens || depth > maxMacroDepth {
			return fmt.Errorf("%s: macros and includes expand past the limit of %d levels or %d words; look for one that calls itself",
				tokens[0].at, maxMacroDepth, maxTokens)
		}

		rest, err := e.expandFirst(tokens, depth)
		if err != nil {
			return err
		}
		tokens = rest
	}
	return nil
}

// expandFirst deals with the directive, the call or the plain token that tokens start with, and returns what follows it.
func (e *expander) expandFirst(tokens []token, depth int) ([]token, error) {
	first := tokens[0]
	rest := tokens[1:]

	mayBeDirective := first.startsLine && len(rest) > 0
	if mayBeDirective {
		switch {
		// INCLUDE is also a clause of DDL, which people write on a line of its own.
		case first.is("OBEY"), first.is("INCLUDE") && !rest[0].is(ddlClauseWords...):
			return rest[1:], e.include(rest[0], depth)
		case first.is("MACROCHAR"):
			e.macroChar = rest[0].text
			return rest[1:], nil
		case first.is("MACRO"):
			return e.define(rest)
		}
	}

	if called, isDefined := e.macros[strings.ToLower(first.text)]; isDefined {
		arguments, afterCall := cutBrackets(rest)
		return afterCall, e.expandAll(called.instantiate(first, splitItems(arguments)), depth+1)
	}
	if mayBeDirective && strings.HasPrefix(first.text, e.macroChar) && rest[0].is("(") {
		return nil, fmt.Errorf("%s: the macro %.40s is not defined; give the library that has it, or INCLUDE it", first.at, first.text)
	}

	e.output = append(e.output, first)
	return rest, nil
}

func (e *expander) include(written token, depth int) error {
	file, err := e.readIncluded(written)
	if err != nil {
		return err
	}
	if slices.Contains(e.openFiles, file.name) {
		return fmt.Errorf("%s: %s includes itself", written.at, file.name)
	}
	if len(e.openFiles) > maxIncludeDepth {
		return fmt.Errorf("%s: includes are nested deeper than the limit of %d", written.at, maxIncludeDepth)
	}

	e.openFiles = append(e.openFiles, file.name)
	err = e.expandAll(file.tokens, depth)
	e.openFiles = e.openFiles[:len(e.openFiles)-1]
	return err
}

func (e *expander) readIncluded(written token) (includedFile, error) {
	key := inclusion{from: written.at.File, written: written.text}
	if known, wasRead := e.included[key]; wasRead {
		return known, nil
	}

	file, found := findFile(e.files, key.from, key.written)
	if !found {
		return includedFile{}, fmt.Errorf("%s: the included file %.100s was not found; put it beside %s",
			written.at, key.written, path.Base(key.from))
	}
	e.included[key] = includedFile{name: file.Name, tokens: lex(file)}
	return e.included[key], nil
}

// define reads "#name PARAMS (#a, #b) BEGIN ... END;", and returns what follows it.
func (e *expander) define(tokens []token) ([]token, error) {
	name := tokens[0]
	begin, end, found := findMacroBody(tokens)
	if !found {
		//nolint:staticcheck // the semicolon is part of the keyword
		return nil, fmt.Errorf("%s: a MACRO lacks its BEGIN or its END;", name.at)
	}

	defined := macro{body: tokens[begin+1 : end]}
	for _, t := range tokens[1:begin] {
		if strings.HasPrefix(t.text, e.macroChar) {
			defined.parameters = append(defined.parameters, t.text)
		}
	}
	e.macros[strings.ToLower(name.text)] = defined

	rest := tokens[end+1:]
	if firstText(rest) == ";" {
		return rest[1:], nil
	}
	return rest, nil
}

// findMacroBody returns the places of BEGIN and END. An END that lacks its semicolon counts only alone on a line, or last.
func findMacroBody(tokens []token) (begin, end int, found bool) {
	begin = slices.IndexFunc(tokens, func(t token) bool { return t.is("BEGIN") })
	if begin <= 0 {
		return 0, 0, false
	}

	for i := begin + 1; i < len(tokens); i++ {
		if !tokens[i].is("END") {
			continue
		}
		isLast := i+1 == len(tokens)
		if isLast || tokens[i+1].is(";") || tokens[i].startsLine && tokens[i+1].startsLine {
			return begin, i, true
		}
	}
	return 0, 0, false
}

type macro struct {
	parameters []string
	body       []token
}

// instantiate returns the body with its parameters filled in, placed where it is called.
func (m macro) instantiate(call token, arguments [][]token) []token {
	var body []token
	for _, t := range m.body {
		argument := m.argumentFor(t.text, arguments)
		if len(argument) == 0 {
			body = append(body, token{text: m.fillName(t.text, arguments), startsLine: t.startsLine, at: call.at})
			continue
		}
		for i, part := range argument {
			body = append(body, token{text: part.text, startsLine: t.startsLine && i == 0, at: call.at})
		}
	}

	if len(body) > 0 {
		body[0].startsLine = call.startsLine
	}
	return body
}

// argumentFor returns what a call gives for a parameter, without the braces that let it hold commas.
func (m macro) argumentFor(word string, arguments [][]token) []token {
	i := indexFold(m.parameters, word)
	if i < 0 || i >= len(arguments) {
		return nil
	}
	return without(arguments[i], "{", "}")
}

var unquotedNamePart = regexp.MustCompile(`[^.\s"*]+`)

// fillName fills in the parameters that are parts of a dotted name, as in shop.#table.
func (m macro) fillName(name string, arguments [][]token) string {
	isQuoted := name[0] == '\'' || name[0] == '"'
	if isQuoted || len(name) >= maxNameLength {
		return name
	}
	return unquotedNamePart.ReplaceAllStringFunc(name, func(part string) string {
		if argument := m.argumentFor(part, arguments); len(argument) == 1 {
			return argument[0].text
		}
		return part
	})
}
