package goldengate

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

// roles are in the order in which a row passes them: Extract, pump, Replicat.
var roles = []pipeline.Role{pipeline.Captures, pipeline.Relays, pipeline.Applies}

// deployment is all the processes and evidence that were given.
type deployment struct {
	// target is zero when only the source is checked.
	source, target pipeline.Side
	// folding is how the source stores a name that is not quoted.
	folding  folding
	settings settings

	processes map[pipeline.Role][]*process
	// definitions holds the DEFGEN files by their base names.
	definitions map[string]*definitions
	transcripts []pipeline.File
	trandata    trandata
	running     running

	// targetTables holds the target's tables by their names in upper case. It is filled at its first use.
	targetTables map[string][]*schema.Table
	// pipeline is what the deployment is described as. It takes the caveats that show while tables are routed.
	pipeline *pipeline.Pipeline
}

func newDeployment(in pipeline.Input) (*deployment, error) {
	given, err := parseSettings(in.Settings)
	if err != nil {
		return nil, err
	}
	d := &deployment{
		source:      in.Source,
		target:      in.Target,
		folding:     keepsCase,
		settings:    given,
		definitions: map[string]*definitions{},
	}
	if in.Source.Syntax.Fold == ddl.UpperCase {
		d.folding = foldsToUpper
	}

	processes, err := d.readFiles(in.FS, in.Files)
	if err != nil {
		return nil, err
	}
	d.processes = groupByRole(withoutInitialLoads(processes))
	if err := d.loadSourceDefs(in.FS); err != nil {
		return nil, err
	}

	zone, err := parseTimeZone(in.Settings)
	if err != nil {
		return nil, err
	}
	d.running = readRunning(d.transcripts, zone)
	return d, nil
}

// readFiles takes in GLOBALS and the evidence, and returns the process of each parameter file.
func (d *deployment) readFiles(fileSystem fs.FS, files []pipeline.File) ([]*process, error) {
	var processes []*process
	for _, file := range files {
		switch kindOf(file) {
		case parameterFile:
			parsed, err := parseParameterFile(fileSystem, file)
			if err != nil {
				return nil, err
			}
			processes = append(processes, parsed)
		case globalsFile:
			globals, err := parseParameterFile(fileSystem, file)
			if err != nil {
				return nil, err
			}
			d.settings.addGlobals(globals.switches)
		case definitionsFile:
			parsed, err := parseDefinitions(file)
			if err != nil {
				return nil, err
			}
			d.definitions[path.Base(file.Name)] = parsed
		case transcriptFile:
			d.trandata.read(file.Text)
			d.transcripts = append(d.transcripts, file)
		}
	}
	return processes, nil
}

// withoutInitialLoads drops the processes of a first load, which often stay in dirprm and carry no later change.
// If there are no others, they are what the user wants checked.
func withoutInitialLoads(processes []*process) []*process {
	isLoad := func(p *process) bool {
		feedsIt := func(loader *process) bool { return loader.loadsInto != "" && loader.loadsInto == p.name }
		return p.switches.initialLoad || p.role == pipeline.Applies && slices.ContainsFunc(processes, feedsIt)
	}
	lasting := slices.DeleteFunc(slices.Clone(processes), isLoad)
	if len(lasting) == 0 {
		return processes
	}
	return lasting
}

// groupByRole also tells the pumps from the Extracts. No file says that: it is decided when the group is added.
func groupByRole(processes []*process) map[pipeline.Role][]*process {
	hasLocalTrail := slices.ContainsFunc(processes, (*process).writesLocalTrail)

	byRole := map[pipeline.Role][]*process{}
	for _, p := range processes {
		sendsOn := hasLocalTrail && len(p.trails) > 0 && p.trails[0].remote
		readsRedo := p.switches.hasTranlogOptions || p.ddl != nil
		isPump := p.switches.passThrough || sendsOn && !readsRedo
		if p.role == pipeline.Captures && isPump {
			p.role = pipeline.Relays
		}
		byRole[p.role] = append(byRole[p.role], p)
	}
	return byRole
}

func (d *deployment) hasRole(role pipeline.Role) bool {
	return len(d.processes[role]) > 0
}

// caveat records something that was not checked, once.
func (d *deployment) caveat(what, why string) {
	caveat := schema.Caveat{What: what, Why: why}
	if !slices.Contains(d.pipeline.Caveats, caveat) {
		d.pipeline.Caveats = append(d.pipeline.Caveats, caveat)
	}
}

// targetTable finds a table of the target in any case, or returns nil.
func (d *deployment) targetTable(name schema.Name) *schema.Table {
	if d.targetTables == nil && d.target.Catalog != nil {
		d.targetTables = map[string][]*schema.Table{}
		for _, table := range d.target.Catalog.Tables {
			key := strings.ToUpper(table.Name)
			d.targetTables[key] = append(d.targetTables[key], table)
		}
	}

	for _, table := range d.targetTables[strings.ToUpper(name.Name)] {
		if isInSchema(table, name.Schema) {
			return table
		}
	}
	return nil
}

// isInSchema takes a table whose file names no schema to be in any.
func isInSchema(table *schema.Table, name string) bool {
	return table.Schema == "" || strings.EqualFold(table.Schema, name)
}
