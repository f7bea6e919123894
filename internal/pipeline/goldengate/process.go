package goldengate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/settinglist"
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
	// alias is that of USERIDALIAS, and database the service or data source that the file names. Either may be "".
	alias, database string
	// site is the deployment whose REST API gave the parameters.
	site string
	// sequences are the names of its SEQUENCE statements, and excludedUsers those whose transactions it passes over.
	sequences     []objectName
	excludedUsers []token
	// sourceDefs is the path of SOURCEDEFS, as it is written.
	sourceDefs string
	// loadsInto names the Replicat that this process feeds with a first load.
	loadsInto string

	// problems are those that a parameter has by itself.
	problems []pipeline.Problem
	// unknown lists the parameters whose effect is not known, the first of which is at firstUnknown.
	unknown      []settinglist.Unknown
	firstUnknown schema.Location
}

// trail is a trail or a file that a process writes.
type trail struct {
	// name is the last part of its path.
	name   string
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
	// triggers is On for SUPPRESSTRIGGERS, and Off for its opposite.
	suppressesTriggers  schema.State
	defersConstraints   bool
	hasIntegratedParams bool
	// hasHandler is set for a Replicat that hands its rows to a library, and not to a database.
	hasHandler         bool
	bulkLoad           bool
	onlyKeyInTrail     bool
	passesCharsThrough bool
	handlesBadChars    bool

	// These count only in GLOBALS.
	noUseTrailDefs          bool
	allowNonValidatedKeys   bool
	nameMatchExact          bool
	excludeWildcardsOnly    bool
	noUseANSIQuotes         bool
	allowInvisibleIndexKeys bool
	allowsNullableKeys      schema.State
}

// set notes a parameter, which is in upper case. It passes over those that no rule asks about.
func (s *switches) set(parameter string) {
	switchedOn := map[string]*bool{
		"PASSTHRU":                   &s.passThrough,
		"SOURCEISTABLE":              &s.initialLoad,
		"SOURCEISFILE":               &s.initialLoad,
		"SPECIALRUN":                 &s.initialLoad,
		"BULKLOAD":                   &s.bulkLoad,
		"OVERRIDE":                   &s.overrideTrailDefs,
		"ALLOWDUPTARGETMAP":          &s.allowDuplicateMap,
		"NOLOGALLSUPCOLS":            &s.onlyKeyInTrail,
		"REPLACEBADCHAR":             &s.handlesBadChars,
		"NO_USE_TRAILDEFS":           &s.noUseTrailDefs,
		"ALLOWNONVALIDATEDKEYS":      &s.allowNonValidatedKeys,
		"ALLOWINVISIBLEINDEXKEYS":    &s.allowInvisibleIndexKeys,
		"NAMEMATCHEXACT":             &s.nameMatchExact,
		"EXCLUDEWILDCARDOBJECTSONLY": &s.excludeWildcardsOnly,
		"NOUSEANSISQLQUOTES":         &s.noUseANSIQuotes,
	}
	if flag := switchedOn[parameter]; flag != nil {
		*flag = true
	}
	switch parameter {
	case "LOGALLSUPCOLS":
		s.onlyKeyInTrail = false
	case "SUPPRESSTRIGGERS", "NOSUPPRESSTRIGGERS":
		s.suppressesTriggers = stateOf(parameter)
	case "ALLOWNULLABLEKEYS", "NOALLOWNULLABLEKEYS":
		s.allowsNullableKeys = stateOf(parameter)
	}
}

// stateOf is Off for a parameter that starts with NO, and otherwise On.
func stateOf(parameter string) schema.State {
	if strings.HasPrefix(parameter, "NO") {
		return schema.Off
	}
	return schema.On
}

// destination tells the databases apart that processes log in to, as far as their files do. It may be "".
func (p *process) destination() string {
	return strings.ToUpper(cmp.Or(p.database, p.alias, p.login))
}

// harm is the warning on a parameter, whose effect is a clause.
func (p *process) harm(variant, parameter string, at schema.Location, effect string) pipeline.Problem {
	return pipeline.Problem{
		Kind:     pipeline.HarmfulSetting,
		Variant:  variant,
		Doubtful: true,
		Object:   p.title() + " " + parameter,
		Source:   parameter,
		Location: at,
		Message:  fmt.Sprintf("%s has %s, so %s.", p.title(), parameter, effect),
		Fix:      pipeline.Tell("remove %s from %s, unless that is meant", parameter, at.File),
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
