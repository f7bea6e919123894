package goldengate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// process is one parameter file.
type process struct {
	role pipeline.Role
	name string
	at   schema.Location

	statements  []statement
	selected    nameSet // the source of each statement
	exclusions  []exclusion
	excluded    nameSet // the name of each exclusion
	partitions  []partitionRule
	partitioned nameSet // the table of each partition rule
	trails      []trail
	ddl         *ddlFilter
	// flags holds the parameters that are only present or absent, in upper case.
	flags      map[string]bool
	sourceDefs string
	// loads names the Replicat that this process feeds with a first load.
	loads    string
	problems []pipeline.Problem

	// The settings that act on the statements after them.
	current   options
	container namePart
}

type trail struct {
	remote bool
	// format is the release of FORMAT RELEASE; 0 if there is none.
	format float64
}

// exclusion binds to the trail above it; -1 is all trails.
type exclusion struct{ trail int }

type partitionRule struct {
	partition namePart
	excludes  bool
	at        schema.Location
}

// options are what a statement inherits from the parameters above it, and may override.
type options struct {
	collisions, truncates bool
	discards              string
	discardsCodes         []int
	matches               []columnMatch
}

func (p *process) title() string {
	return strings.TrimSpace([]string{"Extract", "pump", "Replicat"}[p.role] + " " + p.name)
}

func parseProcess(name string, tokens []token) (*process, error) {
	p := &process{at: schema.Location{File: name}, flags: map[string]bool{}}
	for len(tokens) > 0 {
		end := parameterEnd(tokens)
		if err := p.parameter(tokens[0], slices.DeleteFunc(slices.Clone(tokens[1:end]), func(t token) bool { return t.text == ";" })); err != nil {
			return nil, err
		}
		tokens = tokens[end:]
	}
	return p, nil
}

// parameterEnd finds where a parameter ends: a statement at its semicolon, the others with their line.
func parameterEnd(tokens []token) int {
	isStatement, depth, secret := tokens[0].is("TABLE", "MAP", "SEQUENCE"), 0, false
	for i, t := range tokens {
		// A password can hold brackets and semicolons.
		secret = !isStatement && (secret && !t.first || strings.HasSuffix(strings.ToUpper(t.text), "PASSWORD"))
		switch {
		case secret:
			depth = 0
			if i > 0 && t.first {
				return i
			}
			continue
		case t.text == ";":
			return i + 1
		case i == 0 || !t.first:
		case t.is("TABLE", "MAP") && (depth == 0 || !isStatement), !isStatement && depth <= 0 && (!tokens[0].is("DDL") || !t.is("INCLUDE", "EXCLUDE")):
			return i
		}
		switch t.text {
		case "(":
			depth++
		case ")":
			depth--
		}
	}
	return len(tokens)
}

func has(tokens []token, word string) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.is(word) })
}

func (p *process) parameter(keyword token, rest []token) error {
	word, first := strings.ToUpper(keyword.text), token{}
	if len(rest) > 0 {
		first = rest[0]
	}
	switch word {
	case "EXTRACT", "REPLICAT":
		if p.name, p.at = strings.ToUpper(first.text), keyword.at; word == "REPLICAT" {
			p.role = pipeline.Applies
		}
	case "EXTTRAIL", "RMTTRAIL", "EXTFILE", "RMTFILE":
		t := trail{remote: word[0] == 'R'}
		if at := slices.IndexFunc(rest, func(t token) bool { return t.is("RELEASE") }); at >= 0 && at+1 < len(rest) {
			t.format = release(rest[at+1].text)
		}
		p.trails = append(p.trails, t)
	case "TABLE", "MAP":
		s, err := p.statement(keyword, rest)
		if err != nil {
			return err
		}
		if word == "MAP" {
			p.role = pipeline.Applies
		} else if s.target.table.text != "" {
			p.flags[renames] = true
		}
		p.statements = append(p.statements, s)
		p.selected.add(s.source)
	case "SOURCECATALOG":
		p.container = parseName(first.text).table
	case "RMTTASK":
		if at := slices.IndexFunc(rest, func(t token) bool { return t.is("GROUP") }); at >= 0 && at+1 < len(rest) {
			p.loads = strings.ToUpper(rest[at+1].text)
		}
	case "TABLEEXCLUDE", "MAPEXCLUDE", "SCHEMAEXCLUDE", "CATALOGEXCLUDE":
		p.excluded.add(p.sourceName(first.text + map[string]string{"SCHEMAEXCLUDE": ".*", "CATALOGEXCLUDE": ".*.*"}[word]))
		p.exclusions = append(p.exclusions, exclusion{len(p.trails) - 1})
	case "PARTITION", "PARTITIONEXCLUDE":
		if parts := nameParts(first.text); len(parts) > 1 {
			p.partitioned.add(nameFrom(parts[:len(parts)-1]))
			p.partitions = append(p.partitions, partitionRule{parts[len(parts)-1], word != "PARTITION", keyword.at})
		}
	case "DDL":
		p.ddl = parseDDL(rest)
	case "SOURCEDEFS":
		p.sourceDefs, p.flags["OVERRIDE"] = first.text, has(rest, "OVERRIDE")
	case "ASSUMETARGETDEFS":
		p.flags[word], p.flags["OVERRIDE"] = true, has(rest, "OVERRIDE")
	case "COLMATCH":
		p.current.matches = addMatch(p.current.matches, rest)
	case "GETTRUNCATES", "IGNORETRUNCATES":
		p.current.truncates = word == "GETTRUNCATES"
	case "DBOPTIONS":
		p.flags["SUPPRESSTRIGGERS"] = (p.flags["SUPPRESSTRIGGERS"] || has(rest, "SUPPRESSTRIGGERS") || has(rest, "INTEGRATEDPARAMS")) && !has(rest, "NOSUPPRESSTRIGGERS")
	case "IGNOREDELETES", "IGNOREUPDATES", "IGNOREINSERTS":
		if p.flags[word] {
			break
		}
		p.flags[word] = true
		p.problems = append(p.problems, pipeline.Problem{Kind: pipeline.LeavesOut, Doubtful: true, Object: p.title() + " " + word, Source: word, Location: keyword.at,
			Message: fmt.Sprintf("%s has %s, so those changes never reach the target.", p.title(), word)})
	default:
		if !p.errorHandling(&p.current, keyword, rest) {
			p.flags[word] = true
		}
	}
	return nil
}

// sourceName reads a name under the SOURCECATALOG above it.
func (p *process) sourceName(text string) objectName {
	name := parseName(text)
	if name.container.text == "" {
		name.container = p.container
	}
	return name
}

func release(text string) float64 {
	parts := strings.Split(text+".0", ".")
	n, _ := strconv.ParseFloat(parts[0]+"."+parts[1], 64) // anything else is no release
	return n
}

// errorHandling reads the settings that hide errors, which can stand alone or inside a MAP.
func (p *process) errorHandling(o *options, keyword token, arguments []token) bool {
	setting, hides := strings.ToUpper(keyword.text), ""
	switch setting {
	case "HANDLECOLLISIONS":
		o.collisions, hides = true, "a duplicate insert becomes an update, and a change to a missing row is ignored"
	case "NOHANDLECOLLISIONS":
		o.collisions = false
	case "INSERTMISSINGUPDATES":
		hides = "an update of a missing row is inserted, with NULL in whatever was not logged"
	case "REPERROR":
		words := slices.DeleteFunc(slices.Clone(arguments), func(t token) bool { return t.is("(", ")", ",") })
		if has(words, "RESET") {
			o.discards, o.discardsCodes = "", nil
		}
		if len(words) < 2 || words[0].is("DEFAULT2") {
			return true
		}
		discards := words[1].is("DISCARD", "IGNORE", "EXCEPTION", "TRANSDISCARD", "TRANSEXCEPTION")
		code, err := strconv.Atoi(strings.TrimPrefix(words[0].text, "-"))
		if err != nil && !words[0].is("DEFAULT") {
			return true
		}
		setting = fmt.Sprintf("REPERROR (%s, %s)", strings.ToUpper(words[0].text), strings.ToUpper(words[1].text))
		switch {
		case !discards && err != nil:
			o.discards = ""
		case discards && err != nil:
			o.discards, hides = setting, "every row that fails is set aside"
		case !discards:
			o.discardsCodes = slices.DeleteFunc(slices.Clone(o.discardsCodes), func(known int) bool { return known == code })
		default:
			o.discardsCodes, hides = append(slices.Clip(o.discardsCodes), code), "a row that fails with that error is set aside"
		}
	default:
		return false
	}
	object := p.title() + " " + setting
	if hides != "" && !slices.ContainsFunc(p.problems, func(known pipeline.Problem) bool { return known.Object == object }) {
		p.problems = append(p.problems, pipeline.Problem{Kind: pipeline.HidesErrors, Doubtful: true, Object: object, Source: setting, Location: keyword.at,
			Message: fmt.Sprintf("%s has %s: %s, and the process keeps running.", p.title(), setting, hides),
			Fix:     pipeline.Tell("remove %s at %s once the first load has caught up", setting, keyword.at)})
	}
	return true
}
