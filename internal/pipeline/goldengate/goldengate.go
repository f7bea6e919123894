// Package goldengate reads Oracle GoldenGate's parameter files, definitions
// files and GGSCI output. No message repeats a line of them, since they hold passwords.
package goldengate

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// Product is GoldenGate.
var Product = &pipeline.Product{Kind: "goldengate", Build: build, Recognise: func(f pipeline.File) bool { return kindOf(f) != unknownFile },
	Settings: append([]string{"format-release", "timezone"}, switches...)}

// switches are the parameters that can be set without a file.
var switches = []string{"ddl", "assumetargetdefs", "handlecollisions", "gettruncates", "suppresstriggers", "allownonvalidatedkeys"}

type fileKind uint8

const (
	unknownFile fileKind = iota
	parameterFile
	globalsFile
	definitionsFile
	transcriptFile
)

var (
	headerLine     = regexp.MustCompile(`(?im)^[ \t]*(EXTRACT|REPLICAT)[ \t]+[\w$#{}]+[ \t]*(--.*)?$`)
	statementLine  = regexp.MustCompile(`(?im)^[ \t]*(TABLE|MAP)[ \t]+\S+\.\S`)
	globalsLine    = regexp.MustCompile(`(?im)^[ \t]*(GGSCHEMA|CHECKPOINTTABLE|NO_USE_TRAILDEFS|ALLOWNONVALIDATEDKEYS|EXCLUDEWILDCARDOBJECTSONLY|NAMEMATCH\w+)\b`)
	otherProgram   = regexp.MustCompile(`(?im)^[ \t]*(PORT[ \t]+\d|DEFSFILE\b)`)
	definitionLine = regexp.MustCompile(`(?im)^[ \t]*Definition for table`)
	transcriptLine = regexp.MustCompile(`(?im)supplemental (redo|transaction) log data|supplementally logged|Schema level supplemental|` +
		`^\s*Program\s+Status\s+Group|^\s*(EXTRACT|REPLICAT)[ \t]+(RUNNING|STOPPED|ABENDED)[ \t]+\w|` +
		`(Last Started|Initialized)\s.*Status|^\s*Hdr-Ind\s*:|Len\s+\d+\s+RBA`)
)

func kindOf(f pipeline.File) fileKind {
	switch extension := strings.ToLower(path.Ext(f.Name)); {
	case f.InFolder && !slices.Contains([]string{".prm", ".def", ".defs", ".txt", ""}, extension): // reports, backups and included files
	case definitionLine.MatchString(f.Text):
		return definitionsFile
	case transcriptLine.MatchString(f.Text) && extension != ".prm":
		return transcriptFile
	case headerLine.MatchString(f.Text) && (!f.InFolder || extension == ".prm"):
		return parameterFile
	case strings.EqualFold(path.Base(f.Name), "GLOBALS") || !f.InFolder && (globalsLine.MatchString(f.Text) || otherProgram.MatchString(f.Text)):
		return globalsFile
	case statementLine.MatchString(f.Text) && !f.InFolder:
		return parameterFile
	}
	return unknownFile
}

// chain is all the processes and evidence that were given.
type chain struct {
	pipeline.Input
	flow *pipeline.Pipeline
	// byRole holds the Extracts, the pumps and the Replicats.
	byRole      [3][]*process
	globals     map[string]bool
	definitions map[string]*definitions // by the file's base name
	trandata    trandata
	transcripts []pipeline.File
	state       state
	targets     map[string][]*schema.Table
	foldsUp     bool
}

func build(in pipeline.Input) (*pipeline.Pipeline, error) {
	g := &chain{Input: in, globals: map[string]bool{}, definitions: map[string]*definitions{}, foldsUp: in.Source.Syntax.Fold == ddl.UpperCase}
	for _, key := range switches {
		on, err := in.Settings.Choice(key, "", "on", "off", "true", "false", "override")
		if err != nil {
			return nil, err
		}
		g.globals[strings.ToUpper(key)] = on == "on" || on == "true" || on == "override"
	}
	if text := in.Settings["format-release"]; text != "" && release(text) == 0 {
		return nil, fmt.Errorf("format-release cannot be %.20q; write it like 12.1 or 19.1", text)
	}
	if err := g.readFiles(); err != nil {
		return nil, err
	}
	g.flow = &pipeline.Pipeline{Applier: "Replicat", Route: g.routeAsRunning, React: react, Relog: g.relog, NameKey: g.nameKey, Ignores: isOwnTable,
		Handle: g.handle, Procedure: g.procedureAsRunning,
		Traits: pipeline.Traits{Lookup: pipeline.ByLoggedKey, Triggers: schema.On, Cascades: schema.On, OverridesIdentity: true, ExactNames: g.globals["NAMEMATCHEXACT"],
			Keys: pipeline.KeyPolicy{Strict: true, Pseudo: true, Validated: !g.globals["ALLOWNONVALIDATEDKEYS"]}}}
	if g.globals["SUPPRESSTRIGGERS"] || len(g.byRole[pipeline.Applies]) > 0 && !slices.ContainsFunc(g.byRole[pipeline.Applies], func(p *process) bool { return !p.flags["SUPPRESSTRIGGERS"] }) {
		g.flow.Triggers = schema.Off
	}
	if g.trandata.given() {
		g.flow.Logged = g.logged
	}
	g.review()
	return g.flow, g.readState()
}

func (g *chain) readFiles() error {
	var processes []*process
	for _, f := range g.Files {
		switch kind := kindOf(f); kind {
		case definitionsFile:
			defs, err := parseDefinitions(f.Name, f.Text)
			if err != nil {
				return err
			}
			g.definitions[path.Base(f.Name)] = defs
		case transcriptFile:
			g.trandata.read(f.Text)
			g.transcripts = append(g.transcripts, f)
		default:
			tokens, err := expand(g.FS, f.Name, f.Text)
			if err != nil {
				return err
			}
			p, err := parseProcess(f.Name, tokens)
			if err != nil {
				return err
			}
			for flag := range p.flags {
				g.globals[flag] = g.globals[flag] || kind == globalsFile
			}
			if kind == parameterFile {
				processes = append(processes, p)
			}
		}
	}
	processes = g.withoutLoads(processes)
	local := slices.ContainsFunc(processes, func(p *process) bool { return slices.ContainsFunc(p.trails, func(t trail) bool { return !t.remote }) })
	for _, p := range processes {
		// Nothing in a file says that it is a pump: that is decided when the group is added.
		sendsOn := len(p.trails) > 0 && p.trails[0].remote && local && !p.flags["TRANLOGOPTIONS"] && p.ddl == nil
		if p.role == pipeline.Captures && (p.flags["PASSTHRU"] || sendsOn) {
			p.role = pipeline.Relays
		}
		g.byRole[p.role] = append(g.byRole[p.role], p)
	}
	return g.loadDefinitions()
}

// withoutLoads drops the processes of a first load, which often stay in dirprm and carry no later change.
func (g *chain) withoutLoads(processes []*process) []*process {
	lasting := slices.DeleteFunc(slices.Clone(processes), func(p *process) bool {
		return p.flags["SOURCEISTABLE"] || p.flags["SOURCEISFILE"] || p.flags["SPECIALRUN"] ||
			p.role == pipeline.Applies && slices.ContainsFunc(processes, func(loader *process) bool { return loader.loads != "" && loader.loads == p.name })
	})
	if len(lasting) == 0 {
		return processes
	}
	return lasting
}

// review finds the problems that belong to no table of the source.
func (g *chain) review() {
	tables, reported := pipeline.TablesOf(g.Source.Catalog), map[schema.Name]bool{}
	for role, processes := range g.byRole {
		if len(processes) == 0 && role != int(pipeline.Relays) {
			g.caveat([]string{"which tables are captured", "", "which tables are mapped"}[role], "no such parameter file was given")
		}
		for _, p := range processes {
			g.flow.Problems = append(g.flow.Problems, p.problems...)
			for _, s := range p.statements {
				name := schema.Name{Schema: s.source.schema.spelled(g.foldsUp), Name: s.source.table.spelled(g.foldsUp)}
				if s.source.isWild() || reported[name] || !tables.Lacks(name) || g.renamedTo(name) {
					continue
				}
				reported[name] = true
				g.flow.Problems = append(g.flow.Problems, pipeline.Problem{Kind: pipeline.NamesNothing, Table: name, Object: p.title(), Source: "absent", Stops: true, Location: s.at,
					Message: fmt.Sprintf("%s names %s, which is not on the source. The process can fail at its next start with OGG-00423.", p.title(), name),
					Fix:     pipeline.Tell("correct or remove the statement at %s", s.at)})
			}
		}
	}
	if g.globals["HANDLECOLLISIONS"] {
		given := &process{role: pipeline.Applies}
		given.errorHandling(&given.current, token{text: "HANDLECOLLISIONS"}, nil)
		given.problems[0].Fix = nil
		g.flow.Problems = append(g.flow.Problems, given.problems...)
	}
}

// renamedTo reports whether an Extract sends some table under this name, which a MAP then uses.
func (g *chain) renamedTo(name schema.Name) bool {
	return slices.ContainsFunc(slices.Concat(g.byRole[pipeline.Captures], g.byRole[pipeline.Relays]), func(p *process) bool {
		return p.flags[renames] && slices.ContainsFunc(p.statements, func(s statement) bool { return s.target.table.text != "" && s.target.matches(name) })
	})
}

// renames is set among the flags of a process that has a TABLE with a TARGET.
const renames = "TABLE TARGET"

func (g *chain) caveat(what, why string) {
	if caveat := (schema.Caveat{What: what, Why: why}); !slices.Contains(g.flow.Caveats, caveat) {
		g.flow.Caveats = append(g.flow.Caveats, caveat)
	}
}

func react(f dialect.Fault, d *pipeline.Delivery, usual dialect.Reaction) dialect.Reaction {
	wrapped := func(code string) dialect.Reaction {
		return dialect.Reaction{Code: code + dialect.When(usual.Code != "", " or "+usual.Code)}
	}
	switch {
	case f == dialect.NoTable:
		return dialect.Reaction{Code: "OGG-00199"}
	case f == dialect.KeyUnmapped:
		return dialect.Reaction{Code: "OGG-00918"}
	case f == dialect.NoColumn && d.Binding == pipeline.ByPosition:
		return dialect.Reaction{Code: "OGG-01161"}
	case f == dialect.NoColumn:
		return dialect.Reaction{Silently: "is left out by Replicat"}
	case f == dialect.BadCharacter:
		return dialect.Reaction{Code: "OGG-03517"}
	case f == dialect.TooLong && usual.Silently == "":
		return wrapped("OGG-01163")
	}
	usual.Code = cmp.Or(usual.Code, "OGG-01296")
	return usual
}

// isOwnTable knows checkpoint and heartbeat tables.
func isOwnTable(t *schema.Table) bool {
	column := func(i int, name string) bool { return i < len(t.Columns) && strings.EqualFold(t.Columns[i].Name, name) }
	return column(0, "GROUP_NAME") && column(1, "GROUP_KEY") || strings.HasPrefix(strings.ToUpper(t.Name), "GG_HEARTBEAT")
}
