package goldengate

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/goldengate/rest"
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
	// isChosen is set when the user has named the Replicats.
	isChosen bool
	// copies is filled at its first use, by findCopies.
	copies map[schema.Name]bool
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
		pipeline:    &pipeline.Pipeline{},
	}
	if in.Source.Syntax.Fold == ddl.UpperCase {
		d.folding = foldsToUpper
	}

	processes, err := d.readFiles(in.FS, in.Files)
	if err != nil {
		return nil, err
	}
	zone, err := parseTimeZone(in.Settings)
	if err != nil {
		return nil, err
	}
	d.running, err = readRunning(d.transcripts, zone)
	if err != nil {
		return nil, err
	}
	if err := d.chooseProcesses(processes, in.Wishes.Groups); err != nil {
		return nil, err
	}
	if err := d.loadSourceDefs(in.FS); err != nil {
		return nil, err
	}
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
			processes = append(processes, parsed...)
		case globalsFile:
			globals, err := parseParameterFile(fileSystem, file)
			if err != nil {
				return nil, err
			}
			d.settings.addGlobals(globals[0].switches)
		case definitionsFile:
			parsed, err := parseDefinitions(file)
			if err != nil {
				return nil, err
			}
			d.definitions[path.Base(file.Name)] = parsed
		case repliesFile:
			parsed, err := d.readReplies(fileSystem, file)
			if err != nil {
				return nil, err
			}
			processes = append(processes, parsed...)
		case transcriptFile:
			d.trandata.read(file.Text)
			d.transcripts = append(d.transcripts, file)
		}
	}
	return processes, nil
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

// readReplies returns the process of each parameter file that the REST API has given.
func (d *deployment) readReplies(fileSystem fs.FS, file pipeline.File) ([]*process, error) {
	replies, err := rest.Parse(file.Text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	d.transcripts = append(d.transcripts, file)
	parse := func(name string, lines []string) ([]*process, error) {
		return parseParameterFile(fileSystem, pipeline.File{Name: file.Name + " (" + name + ")", Text: strings.Join(lines, "\n")})
	}
	globals, err := parse("GLOBALS", replies.Globals)
	if err != nil {
		return nil, err
	}
	d.settings.addGlobals(globals[0].switches)

	var processes []*process
	for _, group := range replies.Groups {
		if group.Parameters == nil {
			continue
		}
		parsed, err := parse(group.Name+".prm", group.Parameters)
		if err != nil {
			return nil, err
		}
		p := parsed[0]
		p.site = group.Site
		p.alias = cmp.Or(p.alias, group.Alias)
		processes = append(processes, p)
	}
	return processes, nil
}

// targetFamily is "" when only the source is checked.
func (d *deployment) targetFamily() schema.Engine {
	if d.target.Dialect == nil {
		return ""
	}
	return d.target.Family
}
