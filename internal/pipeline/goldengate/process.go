package goldengate

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// process is an Extract, a pump or a Replicat, as its parameter file describes it.
type process struct {
	role pipeline.Role
	// name is in upper case, and empty for a file of bare statements.
	name string
	at   schema.Location

	// statements are in the file's order, and bySource finds them by the tables that they select.
	statements []*statement
	bySource   nameIndex[*statement]
	// newNames are those under which a TABLE with a TARGET sends its table.
	newNames       []objectName
	exclusions     nameIndex[exclusion]
	partitionRules nameIndex[partitionRule]

	trails []*trail
	// ddl is nil without a DDL parameter.
	ddl      *ddlFilter
	switches switches
	// login is the user of USERID, or "".
	login string
	// sourceDefs is the path of SOURCEDEFS, as it is written.
	sourceDefs string
	// loadsInto names the Replicat that this process feeds with a first load.
	loadsInto string

	// problems are those that a parameter has by itself.
	problems []pipeline.Problem
}

// trail is a trail or a file that a process writes.
type trail struct {
	remote bool
	format release
}

// exclusion is a TABLEEXCLUDE, or one of its like.
type exclusion struct {
	name objectName
	// trail is the one above it, to which it binds. It is nil for all trails.
	trail *trail
}

// partitionRule is a PARTITION or a PARTITIONEXCLUDE.
type partitionRule struct {
	partition namePart
	at        schema.Location
}

// switches are the parameters that are only present or absent.
type switches struct {
	passThrough       bool
	hasTranlogOptions bool
	initialLoad       bool

	assumeTargetDefs bool
	// overrideTrailDefs is the option OVERRIDE of ASSUMETARGETDEFS or SOURCEDEFS.
	overrideTrailDefs bool
	allowDuplicateMap bool
	suppressTriggers  bool

	// These count only in GLOBALS.
	noUseTrailDefs        bool
	allowNonValidatedKeys bool
	nameMatchExact        bool
	excludeWildcardsOnly  bool
	noUseANSIQuotes       bool
}

// set notes a parameter, which is in upper case. It passes over those that no rule asks about.
func (s *switches) set(parameter string) {
	switch parameter {
	case "PASSTHRU":
		s.passThrough = true
	case "TRANLOGOPTIONS":
		s.hasTranlogOptions = true
	case "SOURCEISTABLE", "SOURCEISFILE", "SPECIALRUN":
		s.initialLoad = true
	case "OVERRIDE":
		s.overrideTrailDefs = true
	case "ALLOWDUPTARGETMAP":
		s.allowDuplicateMap = true
	case "SUPPRESSTRIGGERS":
		s.suppressTriggers = true
	case "NO_USE_TRAILDEFS":
		s.noUseTrailDefs = true
	case "ALLOWNONVALIDATEDKEYS":
		s.allowNonValidatedKeys = true
	case "NAMEMATCHEXACT":
		s.nameMatchExact = true
	case "EXCLUDEWILDCARDOBJECTSONLY":
		s.excludeWildcardsOnly = true
	case "NOUSEANSISQLQUOTES":
		s.noUseANSIQuotes = true
	}
}

// title names the process in a sentence.
func (p *process) title() string {
	program := titleExtract
	switch p.role {
	case pipeline.Relays:
		program = titlePump
	case pipeline.Applies:
		program = titleReplicat
	}
	return strings.TrimSpace(program + " " + p.name)
}

func (p *process) writesLocalTrail() bool {
	return slices.ContainsFunc(p.trails, func(t *trail) bool { return !t.remote })
}

// statementForSchema returns the first statement that selects some table of a schema, or nil.
func (p *process) statementForSchema(name string) *statement {
	for _, s := range p.statements {
		if name == "" || s.source.schema.matches(name) {
			return s
		}
	}
	return nil
}
