package mysqlreplication

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/serverstate"
	"github.com/driftcheck/driftcheck/internal/text/glob"
	"github.com/driftcheck/driftcheck/schema"
)

// The filters, by their options' names. Fingerprints hash them.
const (
	doDB            = "replicate_do_db"
	ignoreDB        = "replicate_ignore_db"
	doTable         = "replicate_do_table"
	ignoreTable     = "replicate_ignore_table"
	wildDoTable     = "replicate_wild_do_table"
	wildIgnoreTable = "replicate_wild_ignore_table"
)

// filters decides, as a replica does for row events, which tables a channel applies and where.
type filters struct {
	link
	channel    *schema.Channel
	targets    pipeline.Tables
	wildDo     []*regexp.Regexp
	wildIgnore []*regexp.Regexp
	// cures holds the fix of each filter, which serves all its tables.
	cures map[string][]pipeline.Step
}

func newFilters(l link, channel *schema.Channel) *filters {
	return &filters{
		link:       l,
		channel:    channel,
		targets:    pipeline.TablesOf(l.in.Target.Catalog),
		wildDo:     compileLikes(channel.WildDoTable),
		wildIgnore: compileLikes(channel.WildIgnoreTable),
		cures:      map[string][]pipeline.Step{},
	}
}

// compileLikes ignores case, as the replica does for these patterns on every system.
func compileLikes(patterns []string) []*regexp.Regexp {
	var compiled []*regexp.Regexp
	for _, pattern := range patterns {
		compiled = append(compiled, regexp.MustCompile("(?is)^"+glob.LikeToRegexp(pattern)+"$"))
	}
	return compiled
}

func matchesAny(patterns []*regexp.Regexp, name schema.Name) bool {
	return slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern.MatchString(name.String()) })
}

// rewritten gives a database's name on the replica. The filters see that name.
func (f *filters) rewritten(database string) string {
	for _, rewrite := range f.channel.RewriteDB {
		if rewrite[0] == database {
			return rewrite[1]
		}
	}
	return database
}

func (f *filters) has(list []string, name string) bool {
	return serverstate.HasName(f.in.Target.Catalog, list, name)
}

// blocker names the filter that keeps a table out, or is "".
func (f *filters) blocker(name schema.Name) string {
	c := f.channel
	switch {
	case len(c.DoDB) > 0 && !f.has(c.DoDB, name.Schema):
		return doDB
	case len(c.DoDB) == 0 && f.has(c.IgnoreDB, name.Schema):
		return ignoreDB
	case f.has(c.DoTable, name.String()):
		return ""
	case f.has(c.IgnoreTable, name.String()):
		return ignoreTable
	case matchesAny(f.wildDo, name):
		return ""
	case matchesAny(f.wildIgnore, name):
		return wildIgnoreTable
	case len(c.DoTable) > 0:
		return doTable
	case len(c.WildDoTable) > 0:
		return wildDoTable
	}
	return ""
}

// nameOnReplica takes a source table. One of a DDL file that names no database is taken to be in the target's.
func (f *filters) nameOnReplica(table *schema.Table) schema.Name {
	database := f.rewritten(table.Schema)
	if schemas := f.in.Target.Catalog.Schemas; database == "" && len(schemas) > 0 {
		database = schemas[0]
	}
	return schema.Name{Schema: database, Name: table.Name}
}

func (f *filters) route(table *schema.Table) pipeline.Route {
	name := f.nameOnReplica(table)
	var route pipeline.Route
	if name.Schema != table.Schema && f.has(f.in.Target.Catalog.Schemas, name.Schema) {
		route.Deliveries = []pipeline.Delivery{{Target: schema.Name{Schema: name.Schema}}}
	}
	switch filter := f.blocker(name); {
	case filter == "":
	case (filter == ignoreTable || filter == wildIgnoreTable) && !f.targets.Has(name):
		route.Excluded = true
	default:
		route.Stages = []pipeline.Stage{{Role: pipeline.Applies, Name: filter, Fix: f.cure(filter)}}
	}
	return route
}

// misdirected reports a source whose rows arrive in none of the target's databases that are being compared.
func (f *filters) misdirected() []pipeline.Problem {
	sources := f.in.Source.Catalog.Schemas
	targets := f.in.Target.Catalog.Schemas
	arrives := func(database string) bool { return f.has(targets, f.rewritten(database)) }
	if len(sources) == 0 || len(targets) == 0 || slices.ContainsFunc(sources, arrives) {
		return nil
	}
	arrival := f.rewritten(sources[0])
	return []pipeline.Problem{{
		Kind:    pipeline.NeverApplied,
		Variant: "other-database",
		Object:  "replicate_rewrite_db",
		Source:  sources[0],
		Target:  arrival,
		Message: fmt.Sprintf("The replica writes the rows of %s into its database %s, so none arrives in %s.",
			sources[0], arrival, targets[0]),
		Fix: pipeline.Tell("compare with the target's %s, or set replicate_rewrite_db = %s->%s on it",
			arrival, sources[0], targets[0]),
	}}
}

// cure changes one filter so that it lets through all the tables that it keeps out, and that are not left out on purpose.
func (f *filters) cure(filter string) []pipeline.Step {
	if f.cures[filter] != nil {
		return f.cures[filter]
	}
	var blocked []schema.Name
	for _, table := range f.in.Source.Catalog.Tables {
		name := f.nameOnReplica(table)
		isOnPurpose := (filter == ignoreTable || filter == wildIgnoreTable) && !f.targets.Has(name)
		if f.blocker(name) == filter && !isOnPurpose {
			blocked = append(blocked, name)
		}
	}
	const hazard = "change the option file too; the rows that were passed over do not come again, so load the tables afresh"
	f.cures[filter] = pipeline.Offer(pipeline.OnTarget, hazard,
		f.command(f.channel, "STOP", ""), f.setFilter(filter, f.listThatAdmits(filter, blocked)), f.command(f.channel, "START", ""))
	return f.cures[filter]
}

func (f *filters) listThatAdmits(filter string, blocked []schema.Name) []string {
	var databases, tables []string
	for _, name := range blocked {
		databases = append(databases, name.Schema)
		tables = append(tables, name.String())
	}
	without := func(list []string, drops func(string) bool) []string {
		return slices.DeleteFunc(slices.Clone(list), drops)
	}

	c := f.channel
	switch filter {
	case doDB:
		return slices.Concat(c.DoDB, slices.Compact(databases))
	case ignoreDB:
		return without(c.IgnoreDB, func(item string) bool { return f.has(databases, item) })
	case doTable:
		return slices.Concat(c.DoTable, tables)
	case ignoreTable:
		return without(c.IgnoreTable, func(item string) bool { return f.has(tables, item) })
	case wildDoTable:
		return slices.Concat(c.WildDoTable, escapeEach(tables))
	}
	return without(c.WildIgnoreTable, func(item string) bool {
		pattern := compileLikes([]string{item})
		return slices.ContainsFunc(blocked, func(name schema.Name) bool { return matchesAny(pattern, name) })
	})
}

func escapeEach(names []string) []string {
	var patterns []string
	for _, name := range names {
		patterns = append(patterns, glob.EscapeLike(name))
	}
	return patterns
}

func (f *filters) setFilter(filter string, list []string) string {
	target := f.in.Target
	if target.Engine == schema.MariaDB {
		if f.channel.Name != "" {
			filter = target.Quote(f.channel.Name) + "." + filter
		}
		return "SET GLOBAL " + filter + " = " + target.Literal(strings.Join(list, ","))
	}

	write := target.Quote
	switch filter {
	case wildDoTable, wildIgnoreTable:
		write = target.Literal
	case doTable, ignoreTable:
		write = func(item string) string {
			database, table, _ := strings.Cut(item, ".")
			return target.Qualified(schema.Name{Schema: database, Name: table})
		}
	}
	statement := fmt.Sprintf("CHANGE REPLICATION FILTER %s = (%s)", strings.ToUpper(filter), dialect.JoinEach(list, ", ", write))
	if len(f.replica.Channels) > 1 && serverstate.ReleaseOf(target.Catalog.Version).From(8) {
		statement += " FOR CHANNEL " + target.Literal(f.channel.Name)
	}
	return statement
}
