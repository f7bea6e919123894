package oracle

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
)

// This file reads the spools of SQL*Plus and SQLcl: it drops what the client adds, and keeps the statements.

const (
	// promptPattern allows for SET TIME ON, and for the usual settings of SQLPROMPT.
	promptPattern = `(?:(?:\d\d:\d\d:\d\d )?(?:[\w$]+ ?@ ?[\w.:/$-]+(?: SQL)?|SQL|idle) ?> ?)+`
	// donePattern is the answer to a statement that changes an object.
	donePattern = `(?:Table|Index|Trigger|View|Materialized view(?: log)?|Sequence|Synonym|Type(?: body)?|Package(?: [Bb]ody)?|` +
		`Procedure|Function|User|Role|Tablespace|Database|Session|System|Comment)` +
		`(?: [^ ]+)? (?:created\.|altered\.|dropped\.|renamed\.|truncated\.|analyzed\.|compiled)`
	countPattern = `(?:[\d,]+|no) rows? (?:selected|created|inserted|updated|deleted|merged)\.?`
)

var (
	spoolSign = regexp.MustCompile(`(?m)^(` + promptPattern + `|(` + donePattern + `|` + countPattern + `) *$|` +
		`\f?DBMS_METADATA\.GET_.*\n+-{3}|ORA-\d{5}: |SQL\*Plus: Release)|\A\s*(\n  CREATE [A-Z ]+"|\w+ *\n+-{20,} *\n\s*CREATE )`)

	prompt       = regexp.MustCompile(`^` + promptPattern)
	continuation = regexp.MustCompile(`^(?:\d\d:\d\d:\d\d )? *(\d+)(?:\* ?|  ?|\t|$)`)
	underline    = regexp.MustCompile(`^(-{3,}( +-+)*|_{3,}( +_+)*)$`)
	alias        = regexp.MustCompile(`^ *(\w*DDL\w*|SCRIPT|STMT|TEXT)$`)
	done         = regexp.MustCompile(`^` + donePattern + `$`)
	remark       = regexp.MustCompile(`^(` + countPattern + `|PL/SQL procedure successfully completed\.|` +
		`(Commit|Rollback) complete\.|` +
		`(Grant|Revoke) succeeded\.|Elapsed: [\d:.]+|Connected\.|No errors\.|(old|new) +\d+: .*|Help: https://\S+|` +
		`Warning: .* with compilation errors\.|Disconnected from Oracle.*)$`)
	startsError = regexp.MustCompile(`^(ERROR( at line \d+)?:|Error starting at line.*|Error report -)$`)
	errorCode   = regexp.MustCompile(`^(?:SQL Error: )?((?:ORA|PLS|TNS)-\d{5}|SP2-\d{4})\b`)
	banner      = regexp.MustCompile(`^(SQL\*Plus|SQLcl): Release`)

	// onlyShows matches the commands whose whole effect is their output, or that end the session.
	onlyShows = regexp.MustCompile(`(?i)^\s*(select|with|ddl|info\+?|information|desc|describe|l|list|history|exit|quit|ed|edit)\b`)
	runsFile  = regexp.MustCompile(`(?i)^\s*(@|start\s)`)
	setsLong  = regexp.MustCompile(`(?i)^\s*set\b.*\blong\s+(\d+)`)
	// holdsDDL tells a result that is DDL from one that is data, such as the privilege CREATE TABLE.
	holdsDDL = regexp.MustCompile(`(?i)\b(create|alter|drop)\s+([a-z]+\s+){0,3}` +
		`(table|index|trigger|type|view|sequence|package|procedure|function)\s+` +
		`("|[\w$#.]+\s*($|[(;])|[\w$#.]+\s+(add|modify|drop|rename|on|as|is|before|after|enable|disable|cascade|purge)\b)|` +
		`^\s*(rename\s+\S+\s+to|comment\s+on|alter\s+table\s+\S+|alter\s+session|alter\s+database\s+\w+|begin$|declare$)`)
)

// spool is read as a series of commands, each with its answer.
type spool struct {
	script *ddl.Rewrite
	// typed is the last command, which is held until its answer shows whether it ran.
	typed    []ddl.Line
	isTyping bool
	// hasStatement is set while the last command is one that can have changed an object.
	hasStatement bool
	// pending is the last line of output, which is a heading if an underline follows.
	pending ddl.Line
	// inData is set while the output is not DDL, and inError from an error's start to the next command or DDL.
	inData  bool
	inError bool
	// errorLine is the last one with an error's code.
	errorLine int
	// headings are those that have been seen, and atTop is set before the first line of an answer.
	headings map[string]bool
	atTop    bool
	row      spoolRow
}

func readSpool(head string, script *ddl.Rewrite) ddl.Transcript {
	if !spoolSign.MatchString(head) && !looksWrapped(head) {
		return nil
	}
	return &spool{script: script, headings: map[string]bool{}, atTop: true, row: spoolRow{script: script}}
}

func (s *spool) Add(line ddl.Line) {
	line.Text = strings.TrimRight(strings.TrimLeft(line.Text, "\f"), " \t")
	if typed := prompt.FindString(line.Text); typed != "" {
		s.endAnswer()
		s.startCommand(ddl.Line{Number: line.Number, Text: line.Text[len(typed):]})
		return
	}
	if s.isTyping && s.continueCommand(line) {
		return
	}
	s.isTyping = false

	if underline.MatchString(line.Text) && s.isHeading() {
		s.headings[s.pending.Text] = true
		s.pending = ddl.Line{}
		s.row.width = len(line.Text)
		return
	}
	if startsError.MatchString(line.Text) {
		s.inError = true
	}
	if marksFault := strings.TrimSpace(line.Text) == "*" && len(s.typed) > 0; marksFault {
		s.inError = true
		s.pending = ddl.Line{} // the client has repeated the line at fault
	}
	s.addPending()
	s.pending = line
}

func (s *spool) startCommand(line ddl.Line) {
	s.typed = append(s.typed, line)
	s.isTyping = true
	s.inData = true
	s.inError = false
	s.atTop = true
	if match := setsLong.FindStringSubmatch(line.Text); match != nil {
		s.row.long, _ = strconv.Atoi(match[1]) // too large a number is no limit
	}

	// Where the input is piped, its numbers stand after the prompt and its text is not shown.
	if strings.Trim(line.Text, " 0123456789") == "" {
		s.typed[0].Text = ""
	}
	s.hasStatement = s.typed[0].Text != "" && !runsFile.MatchString(line.Text)
}

func (s *spool) continueCommand(line ddl.Line) bool {
	match := continuation.FindStringSubmatch(line.Text)
	if match != nil && match[1] == strconv.Itoa(len(s.typed)+1) {
		s.typed = append(s.typed, ddl.Line{Number: line.Number, Text: line.Text[len(match[0]):]})
		return true
	}

	// With SET SQLNUMBER OFF, or in a paste, a statement goes on with no numbers.
	last := s.typed[len(s.typed)-1].Text
	isOpen := startsDDL.MatchString(s.typed[0].Text) && !strings.HasSuffix(last, ";") && strings.TrimSpace(last) != "/"
	isError := startsError.MatchString(line.Text) || errorCode.MatchString(line.Text)
	isAnswer := line.Text == "" || done.MatchString(line.Text) || isError
	if isOpen && !isAnswer {
		s.typed = append(s.typed, line)
		return true
	}
	return false
}

func (s *spool) isHeading() bool {
	text := s.pending.Text
	if strings.TrimSpace(text) == "" || underline.MatchString(text) {
		return false
	}
	isAlias := s.row.blank == s.pending.Number-1 && alias.MatchString(text)
	isFirst := s.atTop && !holdsDDL.MatchString(text)
	return isFirst || s.headings[text] || strings.HasPrefix(strings.TrimSpace(text), "DBMS_METADATA.GET_") || isAlias
}

// addPending takes in a line that is known to be no heading.
func (s *spool) addPending() {
	line := s.pending
	s.pending = ddl.Line{}
	if line.Number == 0 {
		return
	}
	if line.Text == "" {
		s.row.blank = line.Number
		return
	}
	s.atTop = false

	switch code := errorCode.FindStringSubmatch(line.Text); {
	case code != nil:
		s.fail(line, code[1])
	case done.MatchString(line.Text):
		s.confirm(line)
	case remark.MatchString(line.Text):
		s.row.end()
		s.atTop = true
	case banner.MatchString(line.Text):
		s.inData = true
	case s.inError && !startsRow.MatchString(line.Text), s.inData && !holdsDDL.MatchString(line.Text):
	default:
		s.endCommand()
		s.inData = false
		s.inError = false
		s.row.add(line)
	}
}

// fail reports the first of a stack of errors, by its code alone, since its text may quote a password.
func (s *spool) fail(line ddl.Line, code string) {
	if isFirst := line.Number > s.errorLine+1 || s.errorLine == 0; isFirst {
		s.script.Fail(line.Number, "the spool has the error "+code+
			", so a statement did not run or some DDL is missing; correct that, and spool it again")
	}
	s.errorLine = line.Number
	s.typed = nil
	s.inError = true
}

// confirm takes in an answer such as "Table altered.", which must have its statement in the spool.
func (s *spool) confirm(line ddl.Line) {
	kind, _, _ := strings.Cut(line.Text, " ")
	hasBearing := kind == "Table" || kind == "Index" || kind == "Trigger"
	isShown := s.hasStatement || len(s.row.lines) > 0 || s.row.hasWritten
	if hasBearing && !isShown {
		s.script.Fail(line.Number, "the spool shows that DDL ran, but not its text; give the script itself, or spool it with SET ECHO ON")
		s.hasStatement = true // once is enough
	}
	s.row.end()
}

// endCommand writes the last command. What a script that it ran has printed is in the spool itself.
func (s *spool) endCommand() {
	typed := s.typed
	s.typed = nil
	if len(typed) == 0 || onlyShows.MatchString(typed[0].Text) || runsFile.MatchString(typed[0].Text) {
		return
	}
	for _, line := range typed {
		s.script.Keep(line)
	}
}

func (s *spool) End() {
	s.addPending()
	// Nothing shows what the last script did, so it has to be read.
	if len(s.typed) > 0 && s.atTop && runsFile.MatchString(s.typed[0].Text) {
		s.script.Keep(s.typed[0])
	}
	s.endAnswer()
}

func (s *spool) endAnswer() {
	s.addPending()
	s.endCommand()
	s.row.end()
	s.row.hasWritten = false
}
