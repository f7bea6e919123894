package report

import (
	"cmp"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/timeline"
)

// textTable is a small table that the human formats share. Its cells are not escaped.
type textTable struct {
	Header []string
	Rows   [][]string
}

func newTextTable(header ...string) *textTable {
	return &textTable{Header: header}
}

func (t *textTable) add(cells ...string) {
	t.Rows = append(t.Rows, cells)
}

func pairTable(pairs []*diff.Report) *textTable {
	table := newTextTable("PAIR", "VERDICT")
	for _, r := range pairs {
		table.add(r.Name, verdictOf(r).String())
	}
	return table
}

func changeTable(changes []diff.Change) *textTable {
	const longestStatement = 200

	table := newTextTable("HANDLING", "STATEMENT", "WHY")
	for _, change := range changes {
		table.add(change.Handling, clipped(collapseSpace(change.Statement), longestStatement), change.Why)
	}
	return table
}

func routeTable(routes []diff.Route) *textTable {
	table := newTextTable("SOURCE TABLE", "CAPTURED", "PUMPED", "MAPPED", "IN TARGET", "LOGGED")
	for _, route := range routes {
		name := strings.TrimPrefix(route.Schema+"."+route.Table, ".")
		table.add(name, route.Captured, route.Pumped, route.Mapped, route.InTarget, route.Logged)
	}
	return table
}

// processTable puts each process under the one that writes its trail.
func processTable(chain *diff.Chain) *textTable {
	const unknown = "-"

	table := newTextTable("PROCESS", "STATUS", "LAG", "READS", "WRITES")
	added := make([]bool, len(chain.Processes))

	var addWithReaders func(i, depth int)
	addWithReaders = func(i, depth int) {
		if added[i] {
			return
		}
		added[i] = true

		process := chain.Processes[i]
		title := process.Role + " " + process.Name
		if depth > 0 {
			title = strings.Repeat("-", depth) + "> " + title
		}
		lag := unknown
		if process.LagSeconds != nil {
			lag = timeline.Span(time.Duration(*process.LagSeconds) * time.Second)
		}
		table.add(title, cmp.Or(process.Status, unknown), lag, strings.Join(process.Reads, "; "), strings.Join(process.Writes, "; "))

		for j, reader := range chain.Processes {
			if reader.After == process.Name {
				addWithReaders(j, depth+1)
			}
		}
	}

	for i := range chain.Processes {
		addWithReaders(i, 0)
	}
	return table
}
