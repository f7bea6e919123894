package debezium

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Reader is what a connector can read of a source. Products that embed Debezium share it.
type Reader struct {
	pipeline.Side
	pipeline.Settings
}

// Traits are those of a connector for this source, with a sink that upserts by name.
func Traits(source pipeline.Side) pipeline.Traits {
	return pipeline.Traits{Binding: pipeline.ByName, Keyless: pipeline.Unmatched, Triggers: schema.On, Cascades: schema.On,
		FullRows: source.Kin != schema.Postgres, WritesPlaceholders: source.Kin == schema.Postgres}
}

// logMinerName is the longest name that LogMiner mines.
const logMinerName = 30

var (
	unreadableOracle = regexp.MustCompile(`^(LONG|UROWID|VECTOR)\b`)
	knownPostgres    = regexp.MustCompile(`^(inet|cidr|macaddr8?|point|geometry|hstore|ltree|\w+range|(half|sparse)?vec(tor)?(\(.*)?)$`)
)

// MinesLog reports whether the source is read through LogMiner.
func (r Reader) MinesLog() bool {
	return r.Kin == schema.Oracle && strings.HasPrefix(strings.ToLower(cmp.Or(r.Settings["database.connection.adapter"], "logminer")), "logminer")
}

// Limits lists what the connector skips of a table.
func (r Reader) Limits(t *schema.Table, omits func(string) bool) (problems []pipeline.Problem) {
	if why, fix := r.skipsTable(t); why != "" {
		return []pipeline.Problem{{Kind: pipeline.CannotCapture, Source: why, Fix: pipeline.Tell("%s", fix),
			Message: fmt.Sprintf("%s has %s, so LogMiner skips the whole table. The snapshot works, and no later change arrives.", t.Name, why)}}
	}
	for i := range t.Columns {
		c := &t.Columns[i]
		if omits != nil && omits(c.Name) || r.Kin == schema.MySQL || c.Generated != "" {
			continue
		}
		problem := pipeline.Problem{Kind: pipeline.CannotCapture, Column: c.Name, Source: c.Type, Fix: pipeline.Tell("change the type of %s, or put it in column.exclude.list", c.Name),
			Message: fmt.Sprintf("%s is %s, which the connector does not capture.", c.Name, c.Type)}
		switch d := r.Domain(r.Catalog, c); {
		case r.Kin == schema.Oracle && unreadableOracle.MatchString(c.Type):
		case r.Kin == schema.Oracle && (d.Family == value.Opaque && c.Type != "DERIVED" || d.Family == value.Bool):
			problem.Doubtful = true
		case r.Kin == schema.Oracle && d.Large && !r.Is("lob.enabled", "true"):
			problem.Message = fmt.Sprintf("%s is %s, and lob.enabled is off, so its changes are not captured.", c.Name, c.Type)
			problem.Fix = pipeline.Tell("set lob.enabled=true, or put the LOB columns in column.exclude.list")
		case r.Kin == schema.Postgres && d.Family == value.Opaque && !knownPostgres.MatchString(d.Name) && !r.Is("include.unknown.datatypes", "true"):
			problem.Doubtful, problem.Fix = true, pipeline.Tell("set include.unknown.datatypes=true, or put the column in column.exclude.list")
		default:
			continue
		}
		problems = append(problems, problem)
	}
	return problems
}

func (r Reader) skipsTable(t *schema.Table) (why, fix string) {
	if !r.MinesLog() {
		return "", ""
	}
	names := []string{t.Schema, t.Name}
	for i := range t.Columns {
		if names = append(names, t.Columns[i].Name); t.Columns[i].Type == "BFILE" {
			return "the BFILE column " + t.Columns[i].Name, "move " + t.Columns[i].Name + " to a table of its own"
		}
	}
	for _, name := range names {
		if utf8.RuneCountInString(name) > logMinerName {
			return fmt.Sprintf("a name of more than %d characters (%s)", logMinerName, name), "shorten " + name + ", then snapshot the table again"
		}
	}
	if t.Storage == "index-organized" {
		return "the organization INDEX", "make " + t.Name + " a heap table"
	}
	return "", ""
}

// Carry gives the values that survive the connector's own encoding.
func (r Reader) Carry(c pipeline.Column) (hop pipeline.Hop, narrows bool) {
	d := c.Domain
	var cure string
	switch {
	case r.Kin == schema.MySQL && strings.HasPrefix(c.Type, "bigint unsigned") && !r.Is("bigint.unsigned.handling.mode", "precise"):
		hop.Domain, hop.Setting, cure = value.Int(64, true), "bigint.unsigned.handling.mode=long", "precise"
	case d.Family == value.Number && !d.Integer && r.Is("decimal.handling.mode", "double") && (r.Kin != schema.Oracle || d.Scale != 0 || d.WholeDigits() > 18):
		hop.Domain, hop.Setting, cure = value.Float64(true), "decimal.handling.mode=double", "precise"
	case d.Fraction > 3 && d.Zone == value.Naive && d.Family != value.Interval && r.Is("time.precision.mode", "connect"):
		d.Fraction = 3
		hop.Domain, hop.Setting, cure = d, "time.precision.mode=connect", "adaptive_time_microseconds"
	default:
		return hop, false
	}
	key, _, _ := strings.Cut(hop.Setting, "=")
	hop.Fix = pipeline.Tell("set %s=%s, and snapshot the table again", key, cure)
	return hop, true
}

// Drain says why a change must wait until the connector has read all of the log, or "".
func (r Reader) Drain(e pipeline.Event) string {
	strategy := strings.ToLower(r.Settings["log.mining.strategy"])
	if !r.MinesLog() || !e.Kind.Reshapes() || strategy != "" && strategy != "online_catalog" {
		return ""
	}
	assumed := map[bool]string{true: " (assumed, as the default from 3.0)"}[strategy == ""]
	return "with log.mining.strategy=online_catalog" + assumed + ", LogMiner decodes unread redo by today's dictionary, and yields \"COL 1\" and HEXTORAW in place of values"
}

// DrainProcedure is the pause that the online catalog takes.
func DrainProcedure(needed bool, touched []pipeline.Touched) (p pipeline.Procedure) {
	var tables []string
	for _, t := range touched {
		if t.Reshaped {
			tables = append(tables, t.Before.Name)
		}
	}
	p.CatchUp = []pipeline.Step{{On: pipeline.ByOperator, Run: "wait until the connector and the sink have caught up", Why: "rows in the old shape may still be on their way",
		Verify: "the connector's offset is past the source's present position, and the sink's lag is 0"}}
	if needed && len(tables) > 0 {
		p.Pause = append([]pipeline.Step{{On: pipeline.ByOperator, Kind: pipeline.StopWrites, Tables: tables, Run: "stop all writes to " + strings.Join(tables, ", "), Why: "the connector must drain its redo before the dictionary changes",
			Verify: "no session holds a lock on it", Undo: "let the writes resume"}}, p.CatchUp...)
		p.Resume = []pipeline.Step{{On: pipeline.ByOperator, Run: "wait until the connector has captured the DDL, then let the writes resume",
			Why: "new rows need the new definition", Verify: "the statement is in the schema history"}}
	}
	return p
}
