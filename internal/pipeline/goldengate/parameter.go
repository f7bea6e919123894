package goldengate

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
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

	// followsSecret is set when the last line ended before its password.
	followsSecret bool
}

// options are what a statement inherits from the parameters above it.
type options struct {
	errors        errorHandling
	operations    operations
	getTruncates  bool
	mapsInvisible schema.State
	columnMatches []columnMatch
}

// parseParameterFile returns one process, unless the file is a paste of several.
func parseParameterFile(files fs.FS, file pipeline.File) ([]*process, error) {
	tokens, err := expand(files, pipeline.File{Name: file.Name, Text: onlyParameters(file.Text)})
	if err != nil {
		return nil, err
	}

	var processes []*process
	var p *parser
	startProcess := func() {
		p = &parser{process: &process{role: pipeline.Captures, at: schema.Location{File: file.Name}}}
		processes = append(processes, p.process)
	}
	startProcess()
	for len(tokens) > 0 {
		parameter := tokens[:parameterLength(tokens)]
		tokens = tokens[len(parameter):]
		if parameter[0].is("EXTRACT", "REPLICAT") && p.process.name != "" {
			startProcess()
		}
		if err := p.read(parameter); err != nil {
			return nil, err
		}
	}
	if reportHeading.MatchString(file.Text) {
		p.process.noteReport(file)
	}
	return processes, nil
}

func (p *parser) read(parameter []token) error {
	keyword := parameter[0]
	if keyword.is(";") {
		return nil
	}
	p.checkKnown("", keyword)
	p.followsSecret = awaitsSecret(parameter)
	arguments := without(parameter[1:], ";")
	if !keyword.is("TABLE", "MAP") {
		p.apply(keyword, arguments)
		return nil
	}

	err := p.addStatement(keyword, arguments)
	if !hasWord(parameter, ";") {
		p.note(pipeline.Problem{
			Kind:     pipeline.HarmfulSetting,
			Variant:  variantNoSemicolon,
			Doubtful: true,
			Stops:    true,
			Object:   p.process.title(),
			Source:   factNoSemicolon,
			Location: keyword.at,
			Message: fmt.Sprintf("A %s of %s does not end in a semicolon, so the process does not start.",
				keyword.upper(), p.process.title()),
			Fix: pipeline.Tell("end the statement at %s with a semicolon", keyword.at),
		})
	}
	return err
}

// note reports a problem at its first place in a process.
func (p *parser) note(problem pipeline.Problem) {
	isSame := func(known pipeline.Problem) bool {
		return known.Object == problem.Object && known.Source == problem.Source
	}
	if !slices.ContainsFunc(p.process.problems, isSame) {
		p.process.problems = append(p.process.problems, problem)
	}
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
		if i > 0 && depth == 0 && t.startsLine && t.is("TABLE", "MAP", "EXTRACT", "REPLICAT") {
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

// apply reads any parameter but TABLE and MAP.
func (p *parser) apply(keyword token, arguments []token) {
	changesOperations := p.options.operations.read(keyword)
	switch word := keyword.upper(); word {
	case "HANDLECOLLISIONS", "NOHANDLECOLLISIONS", "INSERTMISSINGUPDATES", "REPERROR":
		p.readErrorSetting(&p.options.errors, keyword, arguments)
	case "DDLERROR":
		p.readDDLError(keyword, arguments)
	case "COLMATCH":
		p.options.columnMatches = addColumnMatch(p.options.columnMatches, arguments)
	case "GETTRUNCATES", "IGNORETRUNCATES":
		p.options.getTruncates = word == "GETTRUNCATES"
	case "MAPINVISIBLECOLUMNS", "NOMAPINVISIBLECOLUMNS":
		p.options.mapsInvisible = stateOf(word)
	default:
		if !changesOperations {
			p.applyToNames(keyword, arguments)
			p.applyToConnection(keyword, arguments)
			p.applyToProcess(keyword, arguments)
		}
	}
}

// applyToNames reads the parameters that say which objects a process takes.
func (p *parser) applyToNames(keyword token, arguments []token) {
	first := firstText(arguments)
	switch keyword.upper() {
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
	case "SEQUENCE":
		p.process.sequences = append(p.process.sequences, p.sourceName(first))
	case "DDL":
		p.process.ddl = parseDDLFilter(arguments)
	}
}

// applyToConnection reads the parameters that say what a process is, and what it reads and writes.
func (p *parser) applyToConnection(keyword token, arguments []token) {
	first := firstText(arguments)
	switch keyword.upper() {
	case "EXTRACT":
		p.nameProcess(keyword, first)
	case "REPLICAT":
		p.nameProcess(keyword, first)
		p.process.role = pipeline.Applies
	case "USERID":
		p.readLogin(first)
	case "USERIDALIAS":
		p.process.alias = first
	case "SOURCEDB", "TARGETDB":
		p.readLogin(wordAfter(arguments, "USERID"))
		p.process.alias = cmp.Or(wordAfter(arguments, "USERIDALIAS"), p.process.alias)
		p.process.switches.hasHandler = hasWord(arguments, "LIBFILE")
		if first != "" && !arguments[0].is("USERID", "USERIDALIAS", "LIBFILE") {
			p.process.database, _, _ = strings.Cut(first, "@")
		}
	case "RMTTASK":
		p.process.switches.initialLoad = true
		p.process.loadsInto = strings.ToUpper(wordAfter(arguments, "GROUP"))
	case "EXTTRAIL", "EXTFILE", "RMTTRAIL", "RMTFILE":
		p.addTrail(&trail{
			name:   path.Base(withSlashes(strings.Trim(first, `"'`))),
			remote: keyword.is("RMTTRAIL", "RMTFILE"),
			format: parseRelease(wordAfter(arguments, "RELEASE")),
		})
	}
}

// applyToProcess reads the parameters that hold for all its statements.
func (p *parser) applyToProcess(keyword token, arguments []token) {
	switches := &p.process.switches
	switch word := keyword.upper(); word {
	case "SOURCEDEFS":
		p.process.sourceDefs = firstText(arguments)
		switches.overrideTrailDefs = hasWord(arguments, "OVERRIDE")
	case "ASSUMETARGETDEFS":
		switches.assumeTargetDefs = true
		switches.overrideTrailDefs = hasWord(arguments, "OVERRIDE")
	case "DBOPTIONS", "TRANLOGOPTIONS":
		p.readDatabaseOptions(keyword, arguments)
	case "SOURCECHARSET":
		switches.passesCharsThrough = hasWord(arguments, "PASSTHRU")
		switches.handlesBadChars = true
	case "SQLEXEC":
		p.readSQLExec(keyword, firstText(arguments))
	default:
		switches.set(word)
	}
}

// readLogin takes user/password@service.
func (p *parser) readLogin(written string) {
	p.process.login = cmp.Or(loginOf(written), p.process.login)
	if at := strings.LastIndex(written, "@"); at >= 0 {
		p.process.database = written[at+1:]
	}
}

// sessionStatement matches the start of SQL that changes no table.
var sessionStatement = regexp.MustCompile(`(?i)^["']\s*(ALTER SESSION|SET|SELECT|COMMIT)\b`)

// readSQLExec reads a SQLEXEC that stands by itself, and runs at the start or at intervals.
func (p *parser) readSQLExec(keyword token, statement string) {
	if sessionStatement.MatchString(statement) {
		return
	}
	p.note(pipeline.Problem{
		Kind:     pipeline.CannotEvaluate,
		Variant:  variantOpaqueClause,
		Doubtful: true,
		Object:   p.process.title(),
		Source:   factSQLExec,
		Location: keyword.at,
		Message:  p.process.title() + " runs SQL of its own with SQLEXEC. Check by hand what it does to the rows.",
	})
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
	p.noteOperations(s)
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

func (p *parser) readDatabaseOptions(keyword token, arguments []token) {
	switches := &p.process.switches
	switches.hasTranlogOptions = switches.hasTranlogOptions || keyword.is("TRANLOGOPTIONS")
	p.checkOptions(keyword, arguments)
	for i, option := range arguments {
		switch word := option.upper(); {
		case word == "SUPPRESSTRIGGERS", word == "NOSUPPRESSTRIGGERS":
			switches.set(word)
		case word == "INTEGRATEDPARAMS":
			switches.hasIntegratedParams = true
			switches.suppressesTriggers = cmp.Or(switches.suppressesTriggers, schema.On)
		case word == "DEFERREFCONST":
			switches.defersConstraints = true
		case word == "EXCLUDEUSER" && i+1 < len(arguments):
			p.process.excludedUsers = append(p.process.excludedUsers, arguments[i+1])
		}
	}
}
