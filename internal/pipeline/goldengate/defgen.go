package goldengate

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// definitions is a DEFGEN file. Its format is lossy, so only names, order and text lengths are kept.
type definitions struct {
	file   string
	names  nameSet
	tables []definedTable
}

type definedTable struct {
	line    int
	columns []definedColumn
}

type definedColumn struct {
	name string
	// length is the bytes of a text column, and 0 for others.
	length int64
}

func parseDefinitions(file, text string) (*definitions, error) {
	d := &definitions{file: file}
	var open *definedTable
	number, expected := 0, -1
	for line := range strings.Lines(text) {
		number++
		fields, lower := strings.Fields(line), strings.ToLower(strings.Join(strings.Fields(line), " "))
		switch {
		case strings.HasPrefix(lower, "definition for table ") && open == nil:
			d.names.add(parseName(strings.Join(fields[3:], " ")))
			open, expected = &definedTable{line: number}, -1
		case open == nil || len(fields) == 0 || strings.HasPrefix(lower, "*"):
		case strings.HasPrefix(lower, "columns:") && len(fields) == 2:
			expected, _ = strconv.Atoi(fields[1]) // a wrong count shows at the end
		case strings.HasPrefix(lower, "end of definition") && len(open.columns) == expected:
			d.tables, open = append(d.tables, *open), nil
		case expected < 0:
		case len(fields) < 19:
			return nil, fmt.Errorf("%s:%d: the definition that starts on line %d is damaged; run DEFGEN again", file, number, open.line)
		default:
			c := definedColumn{name: strings.Trim(fields[0], `"`)}
			if isText := fields[1] == "64" || fields[1] == "0"; isText && fields[18] != "2" {
				c.length, _ = strconv.ParseInt(fields[2], 10, 64) // without a length there is none to compare
			}
			open.columns = append(open.columns, c)
		}
	}
	if open != nil {
		return nil, fmt.Errorf("%s:%d: this definition has no end; the file is cut off", file, open.line)
	}
	return d, nil
}

func definitionsKey(written string) string {
	return path.Base(strings.ReplaceAll(strings.Trim(written, `"`), `\`, "/"))
}

// loadDefinitions reads the SOURCEDEFS files that were not given, where they can be found.
func (g *chain) loadDefinitions() (err error) {
	for _, p := range g.byRole[pipeline.Applies] {
		if key := definitionsKey(p.sourceDefs); p.sourceDefs != "" && g.definitions[key] == nil {
			if name, text, found := locate(g.FS, p.at.File, p.sourceDefs); found {
				if g.definitions[key], err = parseDefinitions(name, text); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (g *chain) namesDefinitions(key string) bool {
	return slices.ContainsFunc(g.byRole[pipeline.Applies], func(p *process) bool { return definitionsKey(p.sourceDefs) == key })
}

// checkDefinitions compares a table with the file that a Replicat reads it by. With no Replicat, any file that has the table counts.
func (g *chain) checkDefinitions(route *pipeline.Route, t *schema.Table, p *process, format float64) {
	var defs *definitions
	doubtful := false
	for _, key := range slices.Sorted(maps.Keys(g.definitions)) {
		if d := g.definitions[key]; p == nil && len(g.byRole[pipeline.Applies]) == 0 && len(d.names.matching(t.ID())) > 0 || p != nil && len(g.definitions) == 1 && !g.namesDefinitions(key) {
			defs = d
		}
	}
	if p != nil {
		fromTrail := g.trailDefinitions(p, format)
		if p.sourceDefs == "" || fromTrail == schema.On {
			return
		}
		if named := g.definitions[definitionsKey(p.sourceDefs)]; named != nil {
			defs = named
		} else if defs == nil {
			g.caveat("the definitions file "+definitionsKey(p.sourceDefs), "it was not found; give it with --pipeline")
		}
		doubtful = fromTrail == ""
	}
	if defs == nil {
		return
	}
	problem := pipeline.Problem{Kind: pipeline.StaleDefinition, Doubtful: doubtful, Stops: true, Object: path.Base(defs.file), Location: schema.Location{File: defs.file},
		Target: "absent", Message: "is not in the file, which stops Replicat with OGG-00423",
		Fix: pipeline.Tell("drain the pipeline, run defgen paramfile on the source, copy the new %s over and restart Replicat", path.Base(defs.file))}
	if found := defs.names.matching(t.ID()); len(found) > 0 {
		defined := defs.tables[found[len(found)-1]]
		if problem.Location.Line = defined.line; !g.differs(t, defined.columns, &problem) {
			return
		}
	}
	problem.Message = fmt.Sprintf("%s differs from %s: it %s.", t.Name, problem.Object, problem.Message)
	route.Problems = append(route.Problems, problem)
}

func (g *chain) differs(t *schema.Table, defined []definedColumn, p *pipeline.Problem) bool {
	columns := slices.DeleteFunc(slices.Clone(t.Columns), func(c schema.Column) bool {
		return c.Generated != "" && !slices.ContainsFunc(defined, func(d definedColumn) bool { return strings.EqualFold(d.name, c.Name) })
	})
	for i := range max(len(columns), len(defined)) {
		switch {
		case i >= len(defined):
			p.Source, p.Message = columns[i].Name, "has "+columns[i].Name+", which the file lacks. The first row with a value there stops Replicat with OGG-01161"
		case i >= len(columns):
			p.Source, p.Target, p.Stops, p.Message = "absent", defined[i].name, false, "no longer has "+defined[i].name
		case !strings.EqualFold(columns[i].Name, defined[i].name):
			p.Source, p.Target, p.Stops = columns[i].Name, defined[i].name, false
			p.Message = fmt.Sprintf("has %s where the file has %s, so values are read under the wrong name", p.Source, p.Target)
		default:
			d := g.Source.Domain(g.Source.Catalog, &columns[i])
			if d.Family != value.Text || d.Large || defined[i].length == 0 || d.MaxChars() <= defined[i].length {
				continue
			}
			p.Source, p.Target = columns[i].Type, fmt.Sprint(defined[i].length, " bytes")
			p.Message = fmt.Sprintf("has %s as %s, and the file allows %s. A longer value stops Replicat with OGG-01163", columns[i].Name, p.Source, p.Target)
		}
		return true
	}
	return false
}
