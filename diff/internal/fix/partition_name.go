package fix

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/match"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

// partitionNamer names a table's new partitions so that none clashes.
type partitionNamer struct {
	writer *Writer
	side   *match.Side
	table  *schema.Table
	// taken holds names in lower case, and clashes counts the names that were tried for each base.
	taken   map[string]bool
	clashes map[string]int
}

func (w *Writer) namerFor(side *match.Side, t *schema.Table) *partitionNamer {
	n := &partitionNamer{writer: w, side: side, table: t, taken: map[string]bool{}, clashes: map[string]int{}}
	for level := range catalog.Levels(w.current(t).Partitioning) {
		for _, p := range level.Partitions {
			n.taken[strings.ToLower(p.Name)] = true
		}
	}
	return n
}

var notInName = regexp.MustCompile(`[^\pL\pN_]+`)

// name returns the name of the source's partition if there is one, or else a name made of a bound.
func (n *partitionNamer) name(sourceName string, bound []string) string {
	base := n.base(sourceName, bound)
	name := base
	for n.isTaken(name) {
		n.clashes[base]++
		name = n.writer.newName(base, strconv.Itoa(n.clashes[base]+1))
	}
	n.taken[strings.ToLower(name)] = true
	return name
}

// nameCopy names a partition that mirrors the source's.
func (n *partitionNamer) nameCopy(p schema.Partition, bound []string) string {
	if p.Default {
		bound = []string{"_default"}
	}
	return n.name(p.Name, bound)
}

func (n *partitionNamer) base(sourceName string, bound []string) string {
	w := n.writer
	// An engine keeps the names that it generates for itself.
	prefix := w.source.Dialect.GeneratedNamePrefix
	isMadeUp := sourceName == "" || prefix != "" && strings.HasPrefix(sourceName, prefix)

	base := sourceName
	if isMadeUp {
		base = "p" + strings.ToLower(notInName.ReplaceAllString(strings.Join(bound, "_"), ""))
	}
	if !n.side.IsSource() {
		base = w.match.TargetName(base)
	}

	switch {
	case n.partitionsAreTables() && !strings.HasPrefix(base, n.table.Name):
		return w.newName(n.table.Name, base) // it has to be unique in the whole schema
	case isMadeUp && n.table.Name == strings.ToUpper(n.table.Name):
		return strings.ToUpper(base)
	}
	return base
}

func (n *partitionNamer) isTaken(name string) bool {
	return n.taken[strings.ToLower(name)] || n.partitionsAreTables() && len(n.side.TablesNamed(name)) > 0
}

func (n *partitionNamer) partitionsAreTables() bool {
	return n.side.Dialect.Syntax.Behavior.PartitionsAreTables
}
