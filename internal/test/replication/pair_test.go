package replication

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
)

// pair is a table t on each side, and what is written to the source's.
type pair struct {
	name string
	// source and target are the scripts that create each side's table.
	source, target string
	// writes are statements with "; " between them.
	writes string
	drift  drift
	// read selects what should be equal on both sides; readTarget replaces it on the target.
	read, readTarget string
	// publication follows the name in CREATE PUBLICATION, and binary is the subscription's option.
	publication string
	binary      bool
}

const (
	readEverything = "SELECT * FROM t"
	writeSeparator = "; "
)

func (p pair) sourceQuery() string { return cmp.Or(p.read, readEverything) }

func (p pair) targetQuery() string { return cmp.Or(p.readTarget, p.sourceQuery()) }

func (p pair) statements() []string { return strings.Split(p.writes, writeSeparator) }

func (p pair) onlyInserts() bool {
	return !slices.ContainsFunc(p.statements(), func(write string) bool { return !strings.HasPrefix(write, "INSERT") })
}

// shapes completes pairs whose scripts may start with what follows CREATE TABLE t.
func shapes(pairs []pair) []pair {
	complete := func(script string) string {
		if strings.HasPrefix(script, "(") {
			return "CREATE TABLE t " + script + ";"
		}
		return script + ";"
	}

	for i := range pairs {
		p := &pairs[i]
		p.source = complete(p.source)
		p.target = complete(p.target)
		p.read = cmp.Or(p.read, "SELECT id, a, b FROM t")
	}
	return pairs
}

// columnType is a type with its boundary values, those likeliest to be refused last.
type columnType struct {
	name   string
	values []string
}

// typeGroup holds types that people replicate into one another.
type typeGroup struct {
	name  string
	types []columnType
}

// parseGroup reads lines of "type: value | value".
func parseGroup(name, lines string) typeGroup {
	group := typeGroup{name: name}
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		typeName, values, _ := strings.Cut(strings.TrimSpace(line), ": ")
		group.types = append(group.types, columnType{name: typeName, values: strings.Split(values, " | ")})
	}
	return group
}

// typePairs pairs all types within each group, and the first of each group with the others' first.
// adapt makes an engine's own changes to each pair.
func typePairs(groups []typeGroup, adapt func(p *pair, from, to string)) []pair {
	across := typeGroup{name: "across"}
	for _, group := range groups {
		across.types = append(across.types, group.types[0])
	}

	var pairs []pair
	for _, group := range append(slices.Clip(groups), across) {
		for _, from := range group.types {
			for _, to := range group.types {
				if from.name == to.name {
					continue
				}
				p := typePair(group.name, from, to)
				adapt(&p, from.name, to.name)
				pairs = append(pairs, p)
			}
		}
	}
	return pairs
}

func typePair(group string, from, to columnType) pair {
	var writes []string
	for i, value := range from.values {
		writes = append(writes, fmt.Sprintf("INSERT INTO t VALUES (%d, %s)", i, value))
	}

	const table = "CREATE TABLE t (id int PRIMARY KEY, c %s);"
	return pair{
		name:   group + "/" + from.name + " to " + to.name,
		source: fmt.Sprintf(table, from.name),
		target: fmt.Sprintf(table, to.name),
		writes: strings.Join(writes, writeSeparator),
		drift:  inType("c"),
	}
}

// run is the pairs that are replicated under one setting.
type run struct {
	// name is also that of its file in testdata/misses.
	name   string
	shapes []pair
	types  []pair
	// stride says that one type pair in so many is taken, unless the whole matrix is asked for.
	stride int
}

// chosen returns the pairs to replicate this time.
func (r run) chosen() []pair {
	if os.Getenv("DRIFTCHECK_TEST_MATRIX") != "" {
		return slices.Concat(r.shapes, r.types)
	}

	pairs := slices.Clone(r.shapes)
	for i := 0; i < len(r.types); i += r.stride {
		pairs = append(pairs, r.types[i])
	}
	return pairs
}
