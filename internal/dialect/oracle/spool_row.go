package oracle

import (
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	// defaultWidth is SQL*Plus's default for LONG, LONGCHUNKSIZE and LINESIZE.
	defaultWidth = 80
	// maxRowLines bounds what is held back. A longer row is passed on in parts.
	maxRowLines = 100_000

	spoolSettings = "spool it again after SET LONG 2000000000 LONGCHUNKSIZE 32767 LINESIZE 32767 PAGESIZE 0 TRIMSPOOL ON"
)

var (
	// startsRow matches the first line of what DBMS_METADATA returns for an object.
	startsRow  = regexp.MustCompile(`^ {2,3}(CREATE|ALTER|COMMENT ON|GRANT) `)
	startsDDL  = regexp.MustCompile(`(?i)^\s*(create|alter)\s`)
	startsCode = regexp.MustCompile(`(?i)^\s*(begin|declare|create\s+(or\s+replace\s+)?((non)?editionable\s+)?` +
		`(trigger|procedure|function|package|type|(and\s+\w+\s+)?java))\b`)
	// startsTable matches the statements in which a wrapped name, number or string would change what is read.
	startsTable = regexp.MustCompile(`^\s*(CREATE|ALTER) ([A-Z]+ ){0,2}(TABLE|INDEX)\b`)
	// generatedTable is how DBMS_METADATA names a table.
	generatedTable = regexp.MustCompile(`CREATE ([A-Z]+ )*TABLE "[^"]+"`)
	// wholeTableName has groups for the schema and the name.
	wholeTableName = regexp.MustCompile(`^\s*CREATE (?:[A-Z]+ )*TABLE "([^"]+)"\."([^"]+)"`)
	// bareTable is a CREATE TABLE that ends before its columns.
	bareTable = regexp.MustCompile(`^\s*CREATE [A-Z ]*TABLE [^ (]*\s*$`)
	// quotedText matches names, strings and comments, and the quote of one that is never closed.
	quotedText = regexp.MustCompile(`"[^"]*"|'[^']*'|--.*|/\*(?s:.*?)\*/|["']`)
)

// looksWrapped knows a spool without prompts or headings: no line passes the usual width, and one that fills it ends in a word.
func looksWrapped(head string) bool {
	if !generatedTable.MatchString(head) {
		return false
	}

	isBroken := false
	wasFull := false
	for line := range strings.FieldsFuncSeq(head, func(c rune) bool { return c == '\n' }) {
		width := utf8.RuneCountInString(line)
		if width > defaultWidth {
			return false
		}
		isBroken = isBroken || wasFull && isWordByte(line[0])
		wasFull = width == defaultWidth && isWordByte(line[len(line)-1])
	}
	return isBroken
}

// spoolRow gathers the DDL of one object, to see whether the client has cut or wrapped it.
type spoolRow struct {
	script *ddl.Rewrite
	lines  []ddl.Line
	// blank is the number of the last empty line.
	blank int
	// width is that of the result's column, and long the setting LONG. Each is 0 while it is not known.
	width int
	long  int
	// hasWritten is set once the current answer has given a statement.
	hasWritten bool
}

func (r *spoolRow) add(line ddl.Line) {
	if r.blank == line.Number-1 && startsRow.MatchString(line.Text) {
		r.end()
	}
	r.lines = append(r.lines, line)

	isEnded := strings.TrimSpace(line.Text) == "/" || strings.HasSuffix(line.Text, ";") && !startsCode.MatchString(r.lines[0].Text)
	if isEnded || len(r.lines) >= maxRowLines {
		r.write(r.isWhole(true))
	}
}

// end writes a statement that has no terminator, and gives it one.
func (r *spoolRow) end() {
	if len(r.lines) == 0 {
		return
	}

	isWhole := r.isWhole(false)
	last := &r.lines[len(r.lines)-1]
	endsInComment := strings.Contains(last.Text, "--") && !startsTable.MatchString(r.lines[0].Text)
	switch {
	case r.blank > last.Number && (endsInComment || startsCode.MatchString(r.lines[0].Text)):
		r.lines = append(r.lines, ddl.Line{Number: last.Number + 1, Text: "/"})
	case startsDDL.MatchString(r.lines[0].Text) && !strings.HasSuffix(last.Text, ";"):
		last.Text += ";"
	}
	r.write(isWhole)
}

func (r *spoolRow) write(isWhole bool) {
	if isWhole {
		for _, line := range r.lines {
			r.script.Keep(line)
		}
	}
	r.lines = r.lines[:0]
	r.hasWritten = true
}

// isWhole reports the damage to a row, if it has any.
func (r *spoolRow) isWhole(isTerminated bool) bool {
	first := r.lines[0]
	if !startsRow.MatchString(first.Text) && !startsTable.MatchString(first.Text) {
		return true // it is not from DBMS_METADATA
	}

	var joined strings.Builder
	for _, line := range r.lines {
		joined.WriteString(line.Text + "\n")
	}
	text := joined.String()

	if !isTerminated && r.isCut(text) {
		reason := "this DDL is cut short, as SQL*Plus prints no more than SET LONG allows; " + spoolSettings
		r.script.FailIn(createdTable(first.Text), first.Number, reason)
		return false
	}
	if line := r.wrappedLine(text); line > 0 {
		r.script.FailIn(createdTable(first.Text), line, "the spool wraps this line inside a word, a name or a value; "+spoolSettings)
		return false
	}
	return true
}

// createdTable is the table that a row's first line creates. It is empty unless the line holds the whole name.
func createdTable(line string) schema.Name {
	match := wholeTableName.FindStringSubmatch(line)
	if match == nil {
		return schema.Name{}
	}
	return schema.Name{Schema: match[1], Name: match[2]}
}

func (r *spoolRow) isCut(text string) bool {
	// The spool does not show the blanks that ended the lines.
	shortest := utf8.RuneCountInString(text)
	longest := shortest + len(r.lines)
	if reachesLimit := r.long > 0 && shortest-len(r.lines) <= r.long && r.long <= longest; reachesLimit {
		return true
	}
	if startsCode.MatchString(text) {
		return false
	}

	code := quotedText.ReplaceAllStringFunc(text, func(quoted string) string {
		if len(quoted) == 1 {
			return "(" // it is open, as a bracket would be
		}
		return ""
	})
	return strings.Count(code, "(") > strings.Count(code, ")") || bareTable.MatchString(text)
}

// wrappedLine returns the number of a line that the client has broken inside a token, or 0.
func (r *spoolRow) wrappedLine(text string) int {
	isTable := startsTable.MatchString(text)
	if !isTable && !strings.Contains(r.lines[0].Text, " TRIGGER ") {
		return 0
	}

	quotes := quotedText.FindAllStringIndex(text, -1)
	end := 0
	for i, line := range r.lines[:len(r.lines)-1] {
		end += len(line.Text) + 1
		for len(quotes) > 0 && quotes[0][1] < end {
			quotes = quotes[1:]
		}
		var quote byte
		if len(quotes) > 0 && quotes[0][0] < end {
			quote = text[quotes[0][0]]
		}

		if quote == '"' || isTable && r.breaksToken(line.Text, r.lines[i+1].Text, quote == '\'') {
			return line.Number
		}
	}
	return 0
}

// breaksToken reports whether a number, a word or a string goes on from one line into the next.
func (r *spoolRow) breaksToken(line, next string, inString bool) bool {
	last := line[len(line)-1]
	inNumber := isNumberByte(last) && isNumberByte(next[0])
	inWord := isWordByte(last) && isWordByte(next[0])
	return inNumber || (inString || inWord) && r.isFull(line)
}

// isFull reports whether a line fills the column. A tab may have counted as one place, or up to the next stop.
func (r *spoolRow) isFull(text string) bool {
	const tabStop = 8
	places := 0
	for _, c := range text {
		places++
		if c == '\t' {
			places += (tabStop - places%tabStop) % tabStop
		}
	}
	width := cmp.Or(r.width, defaultWidth)
	return places == width || utf8.RuneCountInString(text) == width
}

func isNumberByte(c byte) bool { return c >= '0' && c <= '9' || c == '.' }

func isWordByte(c byte) bool {
	isLetter := c >= 'A' && c <= 'Z' || c >= 'a' && c <= 'z'
	isDigit := c >= '0' && c <= '9'
	return isLetter || isDigit || c == '_'
}
