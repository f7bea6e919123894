package replication

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func postgresRun() run {
	return run{
		name:   "postgres",
		shapes: slices.Concat(commonShapes, postgresShapes),
		types:  typePairs(postgresTypes, adaptToPostgres),
		stride: 7,
	}
}

func TestPostgres(t *testing.T) {
	t.Parallel()
	r := postgresRun()
	score := &scorecard{pinned: pinnedMisses(t, r)}
	for batch := range slices.Chunk(r.chosen(), MaxSubscriptions) {
		replicatePostgres(t, batch, score)
	}
	score.log(t)
}

// nameInBatch keeps the pairs that share a database apart.
func nameInBatch(index int) string { return fmt.Sprint("p", index) }

func useSchema(name string) string { return "SET search_path = " + name + ";\n" }

// publishedSource is the source's script with a publication.
func (p pair) publishedSource(publication string) string {
	return fmt.Sprintf("%sCREATE PUBLICATION %s %s;\n", p.source, publication, cmp.Or(p.publication, "FOR TABLE t"))
}

// replicatePostgres gives each pair a schema, a publication and a subscription, all of one name.
func replicatePostgres(t *testing.T, pairs []pair, score *scorecard) {
	servers := NewPostgres(t)
	defer servers.Unsubscribe(t)

	var createSource, createTarget, subscribe, readSource, readTarget string
	for i, p := range pairs {
		name := nameInBatch(i)
		newSchema := "CREATE SCHEMA " + name + ";" + useSchema(name)
		createSource += newSchema + p.publishedSource(name)
		createTarget += newSchema + p.target
		subscribe += servers.Subscription(name, name, fmt.Sprint("binary = ", p.binary))
		readSource += useSchema(name) + nextTable + p.sourceQuery() + ";\n"
		readTarget += useSchema(name) + nextTable + p.targetQuery() + ";\n"
	}
	servers.Source.Exec(t, createSource)
	servers.Target.Exec(t, createTarget+subscribe)

	stopped := writeToPostgres(t, servers, pairs)
	sourceRows := readBack(t, servers.Source, readSource)
	targetRows := readBack(t, servers.Target, readTarget)
	liveSource := load(t, introspect.Source{Location: servers.Source.URL()})
	liveTarget := load(t, introspect.Source{Location: servers.Target.URL()})

	for i, p := range pairs {
		name := nameInBatch(i)
		pipeline := diff.Pipeline{
			Inputs:   []string{"postgres-logical"},
			Settings: map[string]string{"publication": name, "binary": strconv.FormatBool(p.binary)},
		}
		fromScripts := reading{
			source:  loadScript(t, schema.Postgres, p.publishedSource(name)),
			target:  loadScript(t, schema.Postgres, p.target),
			options: diff.Options{Pipeline: pipeline},
			table:   "t",
		}
		live := reading{
			source:  liveSource,
			target:  liveTarget,
			options: diff.Options{Pipeline: pipeline, Schemas: []string{name}},
			table:   "t",
		}
		isDown := func(f diff.Finding) bool { return f.Rule == processDown }
		if found := slices.ContainsFunc(live.allFindings(t), isDown); found != (stopped[name] == subscriptionStopped) {
			t.Errorf("%s: %s was found: %t, and saw %q", p.name, processDown, found, stopped[name])
		}
		seen := outcome{stopped: stopped[name], source: sourceRows[i], target: targetRows[i]}
		score.judge(t, p, seen, fromScripts, live)
	}
}

// The states in which a publisher refuses an UPDATE or DELETE that it could not replicate.
const (
	noReplicaIdentity  = "55000"
	identityNotCovered = "42P10"
)

const subscriptionStopped = "the subscription stopped"

// writeToPostgres makes each pair's writes, and says by its name why a pair stopped.
func writeToPostgres(t *testing.T, servers *Postgres, pairs []pair) map[string]string {
	script := "\\set ON_ERROR_STOP 0\n"
	for i, p := range pairs {
		name := nameInBatch(i)
		script += useSchema(name)
		for _, write := range p.statements() {
			script += write + ";\n\\if :ERROR\n\\echo " + name + " :SQLSTATE\n\\endif\n"
		}
	}

	stopped := map[string]string{}
	for line := range strings.Lines(servers.Source.Exec(t, script)) {
		name, state, _ := strings.Cut(strings.TrimSpace(line), " ")
		if state != noReplicaIdentity && state != identityNotCovered {
			t.Errorf("a write of %s in the batch of %q is wrong in itself: SQLSTATE %s", name, pairs[0].name, state)
		}
		stopped[name] = "the source refused a write"
	}
	for _, name := range servers.CatchUp(t) {
		stopped[name] = subscriptionStopped
	}
	return stopped
}
