package clickhouse

import (
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// The arguments of Distributed(cluster, database, table, sharding_key).
const (
	clusterArgument = iota
	databaseArgument
	tableArgument
	shardingArgument
)

// readEngine follows ENGINE, whose name says how rows with one key are merged.
func readEngine(p *ddl.Parser, t *schema.Table) {
	t.Storage = p.Value()
	arguments := readEngineArguments(p)

	layout := t.Layout
	switch {
	case t.Storage == distributed:
		readDistribution(p, layout, arguments)
	case containsAny(t.Storage, "Summing", "Aggregating", "Coalescing"):
		layout.Rows = "aggregate"
	case containsAny(t.Storage, "Replacing", "Collapsing"):
		layout.Rows = schema.Replaces
		layout.Control = columnArguments(arguments)
	case strings.Contains(t.Storage, "Unique"), strings.HasPrefix(t.Storage, "Cnch"): // ByteHouse's
		layout.Control = columnArguments(arguments)
	}
}

func containsAny(engine string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(engine, word) })
}

func readEngineArguments(p *ddl.Parser) [][]ddl.Token {
	if !p.Is("(") {
		return nil
	}
	var arguments [][]ddl.Token
	list := p.Sub(p.Group())
	for !list.Done() {
		arguments = append(arguments, list.SkipItem())
		list.Accept(",")
	}
	return arguments
}

func readDistribution(p *ddl.Parser, layout *schema.Layout, arguments [][]ddl.Token) {
	if len(arguments) <= tableArgument {
		return
	}
	layout.Cluster = plainArgument(arguments[clusterArgument])
	layout.Local = schema.Name{
		Schema: plainArgument(arguments[databaseArgument]),
		Name:   plainArgument(arguments[tableArgument]),
	}
	if len(arguments) > shardingArgument {
		layout.BucketBy = readKey(p.Sub(arguments[shardingArgument]))
	}
}

// plainArgument gives a name or a string, and "" for an expression such as currentDatabase().
func plainArgument(argument []ddl.Token) string {
	if len(argument) != 1 {
		return ""
	}
	return asWritten(argument[0])
}

// columnArguments gives the version and sign columns, and leaves out a replicated engine's paths, which are strings.
func columnArguments(arguments [][]ddl.Token) []string {
	var columns []string
	for _, argument := range arguments {
		if len(argument) == 1 && argument[0].IsName() {
			columns = append(columns, asWritten(argument[0]))
		}
	}
	return columns
}
