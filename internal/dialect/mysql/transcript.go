package mysql

import (
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
)

// This file reads what the mysql and mariadb clients print for SHOW CREATE TABLE.

const (
	promptPattern = `(?:mysql(?: \[.*?\])?|(?:MariaDB|MySQL) \[.*?\]|\(?\w+@[\w.%-]+\)?:? ?\[.*?\] ?)> ?`
	borderPattern = `\+(?:-+\+)+`
	starsPattern  = `\*{20,} \d+\. row \*{20,}`
	// createPattern starts the definitions that a result's cell is read for.
	createPattern = `CREATE (?:(?:TEMPORARY |EXTERNAL )?TABLE|DATABASE|SEQUENCE|ALGORITHM=\w+|VIEW) `
	// cellsPattern is what stands before the definition: in a box, with \G, and in a batch.
	cellsPattern = `(\| .*? \| +)|( *Create \w+: )|([^\t ][^\t]*\t)`
)

var (
	transcriptSign = regexp.MustCompile(`(?m)^(` + promptPattern + `|` + borderPattern + `$|` + starsPattern +
		`|Table\tCreate Table|<\?xml|<TABLE BORDER|([\pL\pN_$][\pL\pN_$. -]*\t|\| \S+ +\| | *Create Table: )CREATE TABLE )`)

	prompt            = regexp.MustCompile(`^` + promptPattern)
	continuation      = regexp.MustCompile("^ +(-|'|\"|`|/\\*)> ?")
	printedDefinition = regexp.MustCompile(`^(?:` + cellsPattern + `)?(` + createPattern + `.*)`)
	// startsResult matches the first line of a result, or of one of its rows.
	startsResult = regexp.MustCompile(`^(` + borderPattern + `|` + starsPattern + `|(Table|View|Database)\tCreate \w+(\t.*)?)$`)
	// remark matches the other lines that the client and the shell add.
	remark = regexp.MustCompile(`^(\d+ rows? in set|Empty set|Query OK,|Records: \d|Rows matched: |Database changed$|Bye$|-{14}$|` +
		`(mysql|mariadb): |Warning: Using a password|Enter password:|(Note|Warning) \(Code \d+\)|ERROR: *$|No query specified$|` +
		`(character_set_client|collation_connection): |(?i:show create \w+ [^;]*$)|(\S*[$%]|\[.*\][$#]) (sudo )?(mysql|mariadb) )`)
	serverError = regexp.MustCompile(`^ERROR (\d+) \(\w+\)`)
	markup      = regexp.MustCompile(`^(<\?xml|<TABLE BORDER)`)

	// onlyShows matches the commands whose whole effect is their output, or that end the session.
	onlyShows = regexp.MustCompile(`(?i)^\s*((show|desc|describe|status|help|tee|notee|pager|nopager|exit|quit)\b[^;]*;?|` +
		`\\[qsTtPnh]\b.*)\s*$`)
	// startsSQL matches a statement that was pasted among the results.
	startsSQL = regexp.MustCompile(`(?i)^\s*((create|alter|drop|rename|use|set|source|delimiter|prepare|execute|call)\s+\S|/\*)`)
	holdsDDL  = regexp.MustCompile(`(?i)\b(create\s+(definer=\S+\s+|unique\s+|or\s+replace\s+)?(table|trigger|index)|` +
		`(alter|drop|rename)\s+table)\s+[^\s|]`)

	batchEscapes = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\0`, "\x00")
	lineEnds     = regexp.MustCompile("`[^`]*`|'(?:[^'\\\\]|\\\\.)*'|\n")
)

// place is the part of a transcript that a line is in.
type place int

const (
	inScript place = iota
	inTyped
	inResult
	inDefinition
	inBoxedDefinition
	// inMarkup lasts to the end, since nothing in it can be read.
	inMarkup
)

type transcript struct {
	script *ddl.Rewrite
	place  place
	// held is the command that is being typed, or the definition that is being printed.
	held []ddl.Line
}

// ReadTranscript is the hook [ddl.Syntax.Transcript] for the engines that the mysql client talks to.
func ReadTranscript(head string, script *ddl.Rewrite) ddl.Transcript {
	if !transcriptSign.MatchString(head) {
		return nil
	}

	t := &transcript{script: script}
	if strings.HasPrefix(strings.TrimSpace(head), "Welcome to the M") {
		t.place = inResult
	}
	return t
}

func (t *transcript) Add(line ddl.Line) {
	line.Text = strings.TrimRight(line.Text, " ")
	if t.continues(line) {
		return
	}
	t.End()

	switch text := line.Text; {
	case prompt.MatchString(text):
		t.place = inTyped
		t.hold(line, prompt.ReplaceAllString(text, ""))
	case startsResult.MatchString(text):
		t.place = inResult
	case remark.MatchString(text):
	case serverError.MatchString(text):
		// The rest of the message may quote a password.
		t.script.Fail(line.Number, "the server answered with error "+serverError.FindStringSubmatch(text)[1]+
			", so a statement did not run or a table is missing; correct that, and save the output again")
	case markup.MatchString(text):
		t.script.Fail(line.Number, "this is the client's XML or HTML output; run it without --xml and --html, or use mysqldump --no-data")
		t.place = inMarkup
	default:
		t.addText(line)
	}
}

func (t *transcript) hold(line ddl.Line, text string) {
	t.held = append(t.held, ddl.Line{Number: line.Number, Text: text})
}

// continues takes in a line that belongs to what is held.
func (t *transcript) continues(line ddl.Line) bool {
	text := line.Text
	switch t.place {
	case inMarkup:
	case inTyped:
		if !continuation.MatchString(text) {
			return false
		}
		t.hold(line, continuation.ReplaceAllString(text, ""))
	case inDefinition, inBoxedDefinition:
		if startsResult.MatchString(text) || prompt.MatchString(text) || remark.MatchString(text) {
			return false
		}
		if isNext := printedDefinition.MatchString(text) || serverError.MatchString(text); isNext {
			return false
		}
		t.addToDefinition(line, text)
	default:
		return false
	}
	return true
}

func (t *transcript) addText(line ddl.Line) {
	match := printedDefinition.FindStringSubmatch(line.Text)
	if match == nil {
		t.addOther(line)
		return
	}

	box := match[1]
	label := match[2]
	batch := match[3]
	text := match[4]
	isBare := box+label+batch == ""
	isComment := strings.HasPrefix(batch, "--") || strings.HasPrefix(batch, "#")
	if isComment || isBare && t.place == inScript {
		t.script.Keep(line)
		return
	}

	t.place = inDefinition
	if box != "" {
		t.place = inBoxedDefinition
	}
	if batch != "" && strings.Contains(text, `(\n`) {
		text = unescapeBatch(text)
	}
	t.addToDefinition(line, text)
}

// unescapeBatch keeps a statement on the one line that a batch gives it.
func unescapeBatch(text string) string {
	return lineEnds.ReplaceAllStringFunc(batchEscapes.Replace(text), func(match string) string {
		if match == "\n" {
			return " "
		}
		return match
	})
}

// addOther passes on what is SQL, and drops the results that hold none.
func (t *transcript) addOther(line ddl.Line) {
	switch {
	case t.place == inScript, startsSQL.MatchString(line.Text):
		t.place = inScript
		t.script.Keep(line)
	case holdsDDL.MatchString(line.Text):
		t.script.Fail(line.Number, "this result holds DDL, but is not that of SHOW CREATE TABLE; use mysqldump --no-data")
	}
}

func (t *transcript) addToDefinition(line ddl.Line, text string) {
	isLast := strings.HasSuffix(text, ";")
	if t.place == inBoxedDefinition {
		text, isLast = strings.CutSuffix(text, " |")
	}
	t.hold(line, text)
	if isLast {
		t.place = inDefinition
		t.End()
	}
}

// End writes the command or the definition that is held.
func (t *transcript) End() {
	if len(t.held) == 0 {
		return
	}

	last := &t.held[len(t.held)-1]
	switch t.place {
	case inTyped:
		isCancelled := strings.HasSuffix(last.Text, `\c`) || strings.HasSuffix(last.Text, "^C")
		if isCancelled || onlyShows.MatchString(t.held[0].Text) {
			t.held = nil
		}
	case inBoxedDefinition:
		t.script.Fail(t.held[0].Number, "the box around this definition is never closed, so its end may be missing; copy all of it")
		t.held = nil
	default:
		last.Text = strings.TrimSuffix(last.Text, ";") + ";"
	}

	for _, line := range t.held {
		t.script.Keep(line)
	}
	t.held = t.held[:0]
	t.place = inResult
}
