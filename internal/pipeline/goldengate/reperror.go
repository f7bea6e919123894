package goldengate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// errorHandling is what Replicat does with a row that fails. Statements share its slice, so that is never changed in place.
type errorHandling struct {
	handleCollisions bool
	// discardsAll names the REPERROR that sets aside any row that fails, if one does.
	discardsAll string
	// discardedCodes lists the numbers of single errors that are set aside.
	discardedCodes []int
}

// hidingSetting is a setting under which a process keeps running where it would have stopped.
type hidingSetting struct {
	name    string
	variant string
	effect  string
}

var (
	handleCollisions = hidingSetting{
		name:    factHandleCollisions,
		variant: variantHandleCollisions,
		effect:  "a duplicate insert becomes an update, and a change to a missing row is ignored",
	}
	insertMissingUpdates = hidingSetting{
		name:    factInsertMissingUpdates,
		variant: variantInsertMissingUpdates,
		effect:  "an update of a missing row is inserted, with NULL in whatever was not logged",
	}
)

// problem is the problem of a process with this setting, without a place or a fix.
func (s hidingSetting) problem(processTitle string) pipeline.Problem {
	return pipeline.Problem{
		Kind:     pipeline.HidesErrors,
		Variant:  s.variant,
		Doubtful: true,
		Object:   processTitle + " " + s.name,
		Source:   s.name,
		Message:  fmt.Sprintf("%s has %s: %s, and the process keeps running.", processTitle, s.name, s.effect),
	}
}

// readErrorSetting reads a setting for errors, which can stand alone or inside a MAP.
func (p *parser) readErrorSetting(handling *errorHandling, keyword token, arguments []token) {
	switch keyword.upper() {
	case "HANDLECOLLISIONS":
		handling.handleCollisions = true
		p.noteHidingSetting(handleCollisions, keyword)
	case "NOHANDLECOLLISIONS":
		handling.handleCollisions = false
	case "INSERTMISSINGUPDATES":
		p.noteHidingSetting(insertMissingUpdates, keyword)
	case "REPERROR":
		p.readReperror(handling, keyword, without(arguments, "(", ")", ","))
	}
}

// discardingResponses are the responses of REPERROR after which the row is not in its table.
var discardingResponses = []string{"DISCARD", "IGNORE", "EXCEPTION", "TRANSDISCARD", "TRANSEXCEPTION"}

// readReperror reads "RESET", or an error and a response to it. DEFAULT2 only backs up an EXCEPTION, and is passed over.
func (p *parser) readReperror(handling *errorHandling, keyword token, words []token) {
	if hasWord(words, "RESET") {
		handling.discardsAll = ""
		handling.discardedCodes = nil
	}
	if len(words) < 2 {
		return
	}

	failure := words[0]
	response := words[1]
	name := fmt.Sprintf(factReperror, failure.upper(), response.upper())
	discards := response.is(discardingResponses...)
	code, err := strconv.Atoi(strings.TrimPrefix(failure.text, "-"))
	isCode := err == nil

	switch {
	case failure.is("DEFAULT") && discards:
		handling.discardsAll = name
		p.noteHidingSetting(hidingSetting{
			name:    name,
			variant: variantDiscardsAnyError,
			effect:  "every row that fails is set aside",
		}, keyword)
	case failure.is("DEFAULT"):
		handling.discardsAll = ""
	case isCode && discards:
		handling.discardedCodes = append(slices.Clip(handling.discardedCodes), code)
		p.noteHidingSetting(hidingSetting{
			name:    name,
			variant: variantDiscardsOneError,
			effect:  "a row that fails with that error is set aside",
		}, keyword)
	case isCode:
		isThisCode := func(discarded int) bool { return discarded == code }
		handling.discardedCodes = slices.DeleteFunc(slices.Clone(handling.discardedCodes), isThisCode)
	}
}

// readDDLError reads an error, or DEFAULT, and a response to it.
func (p *parser) readDDLError(keyword token, arguments []token) {
	at := slices.IndexFunc(arguments, func(t token) bool { return t.is("IGNORE", "DISCARD", "RESTARTSKIP", "SKIPTRIGGERERROR") })
	if at < 0 {
		return
	}
	name := arguments[at].upper()
	if at > 0 {
		name = arguments[at-1].upper() + " " + name
	}
	p.noteHidingSetting(hidingSetting{
		name:    fmt.Sprintf(factDDLError, name),
		variant: variantSkipsDDL,
		effect:  "a statement that fails is passed over, the two schemas part",
	}, keyword)
}

// hidesDuplicates reports whether a second insert of a key does not stop Replicat.
func (h errorHandling) hidesDuplicates() bool {
	const duplicateKey = 1
	return h.handleCollisions || h.discardsAll != "" || slices.Contains(h.discardedCodes, duplicateKey)
}

func (p *parser) noteHidingSetting(setting hidingSetting, keyword token) {
	problem := setting.problem(p.process.title())
	problem.Location = keyword.at
	problem.Fix = pipeline.Tell("remove %s at %s once the first load has caught up", setting.name, keyword.at)
	p.note(problem)
}
