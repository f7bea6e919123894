package goldengate

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// parser applies the parameters of one file to its process.
type parser struct {
	process *process

	// These act on the statements and exclusions after them.
	options   options
	container namePart
	trail     *trail

	// ignored lists the IGNORE parameters that were reported.
	ignored []string
}

// options are what a statement inherits from the parameters above it.
type options struct {
	errors        errorHandling
	getTruncates  bool
	columnMatches []columnMatch
}

func parseParameterFile(files fs.FS, file pipeline.File) (*process, error) {
	tokens, err := expand(files, file)
	if err != nil {
		return nil, err
	}

	p := &parser{process: &process{role: pipeline.Captures, at: schema.Location{File: file.Name}}}
	for len(tokens) > 0 {
		length := parameterLength(tokens)
		if err := p.apply(tokens[0], without(tokens[1:length], ";")); err != nil {
			return nil, err
		}
		tokens = tokens[length:]
	}
	return p.process, nil
}

// parameterLength counts the tokens of the parameter that tokens start with.
func parameterLength(tokens []token) int {
	if tokens[0].is("TABLE", "MAP", "SEQUENCE") {
		return statementLength(tokens)
	}
	return settingLength(tokens)
}

// statementLength ends a statement at its semicolon or, where that was forgotten, at the next statement.
func statementLength(tokens []token) int {
	depth := 0
	for i, t := range tokens {
		if t.is(";") {
			return i + 1
		}
		if i > 0 && depth == 0 && t.startsLine && t.is("TABLE", "MAP") {
			return i
		}
		depth += depthChange(t)
	}
	return len(tokens)
}

// settingLength ends any other parameter with its line, unless a bracket is open or a clause of DDL follows.
func settingLength(tokens []token) int {
	depth := 0
	inPassword := false
	for i, t := range tokens {
		startsPassword := strings.HasSuffix(t.upper(), "PASSWORD")
		if i > 0 && t.startsLine {
			isDDLClause := tokens[0].is("DDL") && t.is("INCLUDE", "EXCLUDE")
			isInBrackets := depth > 0 && !startsPassword && !t.is("TABLE", "MAP")
			if !isDDLClause && !isInBrackets {
				return i
			}
		}

		// The rest of a password's line can hold brackets and semicolons.
		inPassword = startsPassword || inPassword && !t.startsLine
		switch {
		case inPassword:
			depth = 0
		case t.is(";"):
			return i + 1
		default:
			depth += depthChange(t)
		}
	}
	return len(tokens)
}

func depthChange(t token) int {
	switch t.text {
	case "(":
		return 1
	case ")":
		return -1
	default:
		return 0
	}
}

// apply reads one parameter.
func (p *parser) apply(keyword token, arguments []token) error {
	first := firstText(arguments)
	switch word := keyword.upper(); word {
	case "EXTRACT":
		p.nameProcess(keyword, first)
	case "REPLICAT":
		p.nameProcess(keyword, first)
		p.process.role = pipeline.Applies
	case "USERID":
		p.process.login = loginOf(first)
	case "SOURCEDB", "TARGETDB":
		p.process.login = cmp.Or(loginOf(wordAfter(arguments, "USERID")), p.process.login)
	case "RMTTASK":
		if group := wordAfter(arguments, "GROUP"); group != "" {
			p.process.loadsInto = strings.ToUpper(group)
		}
	case "EXTTRAIL", "EXTFILE":
		p.addTrail(&trail{format: parseRelease(wordAfter(arguments, "RELEASE"))})
	case "RMTTRAIL", "RMTFILE":
		p.addTrail(&trail{format: parseRelease(wordAfter(arguments, "RELEASE")), remote: true})

	case "TABLE", "MAP":
		return p.addStatement(keyword, arguments)
	case "SOURCECATALOG":
		p.container = parseName(first).table
	case "TABLEEXCLUDE", "MAPEXCLUDE":
		p.addExclusion(first)
	case "SCHEMAEXCLUDE":
		p.addExclusion(first + ".*")
	case "CATALOGEXCLUDE":
		p.addExclusion(first + ".*.*")
	case "PARTITION", "PARTITIONEXCLUDE":
		p.addPartitionRule(keyword, first)
	case "DDL":
		p.process.ddl = parseDDLFilter(arguments)

	case "SOURCEDEFS":
		p.process.sourceDefs = first
		p.process.switches.overrideTrailDefs = hasWord(arguments, "OVERRIDE")
	case "ASSUMETARGETDEFS":
		p.process.switches.assumeTargetDefs = true
		p.process.switches.overrideTrailDefs = hasWord(arguments, "OVERRIDE")
	case "COLMATCH":
		p.options.columnMatches = addColumnMatch(p.options.columnMatches, arguments)
	case "GETTRUNCATES":
		p.options.getTruncates = true
	case "IGNORETRUNCATES":
		p.options.getTruncates = false
	case "DBOPTIONS":
		p.readDBOptions(arguments)
	case "IGNOREDELETES", "IGNOREUPDATES", "IGNOREINSERTS":
		p.noteIgnoredOperation(keyword)
	case "HANDLECOLLISIONS", "NOHANDLECOLLISIONS", "INSERTMISSINGUPDATES", "REPERROR":
		p.readErrorSetting(&p.options.errors, keyword, arguments)
	default:
		p.process.switches.set(word)
	}
	return nil
}

// loginOf leaves out the password and the service of user/password@service.
func loginOf(written string) string {
	if end := strings.IndexAny(written, "/@"); end >= 0 {
		return written[:end]
	}
	return written
}

func (p *parser) nameProcess(keyword token, name string) {
	p.process.name = strings.ToUpper(name)
	p.process.at = keyword.at
}

func (p *parser) addTrail(written *trail) {
	p.process.trails = append(p.process.trails, written)
	p.trail = written
}

func (p *parser) addStatement(keyword token, arguments []token) error {
	s, err := p.parseStatement(keyword, arguments)
	if err != nil {
		return err
	}

	if keyword.is("MAP") {
		p.process.role = pipeline.Applies
	} else if s.hasTarget() {
		p.process.newNames = append(p.process.newNames, s.target)
	}
	p.process.statements = append(p.process.statements, s)
	p.process.bySource.add(s.source, s)
	return nil
}

func (p *parser) addExclusion(written string) {
	name := p.sourceName(written)
	p.process.exclusions.add(name, exclusion{name: name, trail: p.trail})
}

// addPartitionRule reads [container.]schema.table.partition.
func (p *parser) addPartitionRule(keyword token, written string) {
	parts := splitName(written)
	last := len(parts) - 1
	if last > 0 {
		p.process.partitionRules.add(nameFromParts(parts[:last]), partitionRule{partition: parts[last], at: keyword.at})
	}
}

// sourceName reads a name under the SOURCECATALOG above it.
func (p *parser) sourceName(written string) objectName {
	name := parseName(written)
	if name.container.isEmpty() {
		name.container = p.container
	}
	return name
}

// readDBOptions takes INTEGRATEDPARAMS to mean an integrated Replicat, which suppresses triggers by default.
func (p *parser) readDBOptions(arguments []token) {
	switch {
	case hasWord(arguments, "NOSUPPRESSTRIGGERS"):
		p.process.switches.suppressTriggers = false
	case hasWord(arguments, "SUPPRESSTRIGGERS"), hasWord(arguments, "INTEGRATEDPARAMS"):
		p.process.switches.suppressTriggers = true
	}
}

func (p *parser) noteIgnoredOperation(keyword token) {
	parameter := keyword.upper()
	if slices.Contains(p.ignored, parameter) {
		return
	}
	p.ignored = append(p.ignored, parameter)

	title := p.process.title()
	p.process.problems = append(p.process.problems, pipeline.Problem{
		Kind:     pipeline.LeavesOut,
		Variant:  variantIgnoredOperation,
		Doubtful: true,
		Object:   title + " " + parameter,
		Source:   parameter,
		Location: keyword.at,
		Message:  fmt.Sprintf("%s has %s, so those changes never reach the target.", title, parameter),
	})
}
