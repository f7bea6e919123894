package differential

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// ownName stands in a statement for the history's name, so that many histories can share a server.
const ownName = "{h}"

// history is a series of statements, and what came of running it.
type history struct {
	seed uint64
	// name is new for each run, and starts no other history's name. Its databases or schemas start with it.
	name string
	// statements each end with their delimiter. One may be several that are kept or left out together.
	statements []string

	// A driver's play sets the rest. refused holds the places of the statements that the server did not accept.
	refused          map[int]bool
	file, dump, live *schema.Catalog
}

var historyCount atomic.Int64

func newHistory(seed uint64, statements []string) *history {
	return &history{
		seed:       seed,
		name:       fmt.Sprintf("h%07d", historyCount.Add(1)),
		statements: statements,
		refused:    map[int]bool{},
	}
}

// accepted returns the statements that the server ran.
func (h *history) accepted() []string {
	var kept []string
	for i, statement := range h.statements {
		if !h.refused[i] {
			kept = append(kept, statement)
		}
	}
	return kept
}

// script joins statements, with the history's name filled in and a line break after each.
func (h *history) script(statements ...string) string {
	return strings.ReplaceAll(strings.Join(statements, "\n"), ownName, h.name) + "\n"
}

// share returns the history's part of a reading of a whole batch. A gap that names no table is everyone's.
func (h *history) share(batch *schema.Catalog) *schema.Catalog {
	isOthers := func(name string) bool { return !strings.HasPrefix(name, h.name) }
	return &schema.Catalog{
		Engine:       batch.Engine,
		Tables:       without(batch.Tables, func(t *schema.Table) bool { return isOthers(t.Schema) }),
		Types:        without(batch.Types, func(u schema.UserType) bool { return isOthers(u.Schema) }),
		Publications: without(batch.Publications, func(p schema.Publication) bool { return isOthers(p.Name) }),
		Gaps:         without(batch.Gaps, func(g schema.Gap) bool { return g.Table.Schema != "" && isOthers(g.Table.Schema) }),
	}
}

func without[T any](items []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), drop)
}

// readScript reads DDL as a user's file is read. A file that is refused whole counts as unreadable.
func readScript(t *testing.T, engine schema.Engine, script string) *schema.Catalog {
	t.Helper()
	source := introspect.Source{Location: string(engine) + ":-", Stdin: strings.NewReader(script)}
	catalog, err := introspect.Load(t.Context(), source)
	if err != nil {
		return &schema.Catalog{Engine: engine, Gaps: []schema.Gap{{Kind: schema.Unreadable, Reason: err.Error()}}}
	}
	return catalog
}

// readLive reads a server: the schemas that are named, or else what the URL covers.
func readLive(t *testing.T, url string, schemas ...string) *schema.Catalog {
	t.Helper()
	catalog, err := introspect.Load(t.Context(), introspect.Source{Location: url, Schemas: schemas})
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

// dice makes a generator's choices.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

// maybe returns the text that many times in a hundred, and otherwise "".
func (d dice) maybe(percent int, text string) string {
	if d.chance(percent) {
		return text
	}
	return ""
}
