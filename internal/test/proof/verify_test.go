package proof

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func verifyRows(t *testing.T, source, target dbtest.Database, options introspect.RowOptions) *diff.Report {
	t.Helper()
	verification, err := diff.Verify(read(t, source), read(t, target), diff.RowScope{}, diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	from := introspect.Source{Location: source.URL()}
	results, err := introspect.CompareRows(t.Context(), from, introspect.Source{Location: target.URL()}, verification.Tables(), options)
	if err != nil {
		t.Fatal(err)
	}
	return must(verification.Report(results))
}

// plantedTable is a table of random types and rows, with the damage that its copy is to get.
type plantedTable struct {
	random  *rand.Rand
	columns []columnType
	// key is the clause that makes id and tag one, or "".
	key string
	// rows has the index of each column's value, or -1 for NULL.
	rows [][]int
}

var plantedKeys = []string{", PRIMARY KEY (id)", ", PRIMARY KEY (tag)", ", PRIMARY KEY (tag, id)", ""}

func drawPlanted(engine schema.Engine, seed int) *plantedTable {
	const (
		columns = 8
		rows    = 30
	)
	p := &plantedTable{random: rand.New(rand.NewPCG(uint64(seed), 7)), key: plantedKeys[seed%len(plantedKeys)]}
	types := typesOf[engine]
	for i := range columns {
		// The seeds take every type in turn.
		p.columns = append(p.columns, types[(seed*columns+i)%len(types)])
	}
	for range rows {
		var row []int
		for _, column := range p.columns {
			row = append(row, p.random.IntN(len(column.values)+1)-1)
		}
		p.rows = append(p.rows, row)
	}
	return p
}

func (p *plantedTable) create() string {
	ddl := "CREATE TABLE t (id int NOT NULL, tag varchar(9) NOT NULL"
	for i, column := range p.columns {
		ddl += fmt.Sprintf(", c%d %s NULL", i, column.sql)
	}
	return ddl + p.key + ");\n"
}

func (p *plantedTable) insert(engine schema.Engine, id int, row []int) string {
	values := []string{fmt.Sprint(id), fmt.Sprintf("'%c%d'", "aZ_"[id%3], id)}
	for i, choice := range row {
		if choice < 0 {
			values = append(values, "NULL")
		} else {
			values = append(values, dialectOf(engine).Literal(p.columns[i].values[choice]))
		}
	}
	return "INSERT INTO t VALUES (" + strings.Join(values, ", ") + ");\n"
}

// damagedCopy returns the target's rows, and how many rows each finding should count.
func (p *plantedTable) damagedCopy(engine schema.Engine) (inserts string, want map[string]int64) {
	want = map[string]int64{}
	for id, row := range p.rows {
		switch p.random.IntN(8) {
		case 0:
			want["rows-missing"]++
			continue
		case 1:
			want["rows-extra"]++
			inserts += p.insert(engine, id+len(p.rows), row)
		case 2, 3:
			i := p.random.IntN(len(row))
			choices := len(p.columns[i].values) + 1
			row = slices.Clone(row)
			row[i] = (row[i]+2+p.random.IntN(choices-1))%choices - 1
			if p.key == "" {
				want["rows-missing"]++
				want["rows-extra"]++
			} else {
				want[fmt.Sprint("rows-differ c", i)]++
			}
		}
		inserts += p.insert(engine, id, row)
	}
	return inserts, want
}

func countsOf(r *diff.Report) map[string]int64 {
	counts := map[string]int64{}
	for _, f := range r.Findings {
		counts[strings.TrimSpace(f.Rule+" "+f.Column)] = f.Rows
	}
	return counts
}

func TestVerifyFindsExactlyWhatWasPlanted(t *testing.T) {
	t.Parallel()
	onEachServer(t, func(t *testing.T, from *dbtest.Server) {
		for _, engine := range dbtest.Engines {
			for seed := range *verifySeeds {
				t.Run(fmt.Sprintf("into %s/%d", engine, seed), func(t *testing.T) { plantAndVerify(t, from, dbtest.Start(t, engine), seed) })
			}
		}
	})
}

func plantAndVerify(t *testing.T, from, to *dbtest.Server, seed int) {
	p := drawPlanted(from.Engine, seed)
	sourceSQL := inUTC(from.Engine) + prelude(from.Engine) + p.create()
	for id, row := range p.rows {
		sourceSQL += p.insert(from.Engine, id, row)
	}
	source := from.Create(t, sourceSQL)

	// The fix script gives the target types that hold every value.
	target := to.Create(t, "")
	target.Exec(t, script(t, compare(t, read(t, source), read(t, target)), "target"))
	inserts, want := p.damagedCopy(to.Engine)
	target.Exec(t, inUTC(to.Engine)+inserts)

	if got := countsOf(verifyRows(t, source, target, introspect.RowOptions{HashOnServers: true})); !maps.Equal(got, want) {
		t.Errorf("with hashes, got %v, want %v in %s", got, want, p.create())
	}
	r := verifyRows(t, source, target, introspect.RowOptions{Repair: true, ShowValues: true})
	if got := countsOf(r); !maps.Equal(got, want) || r.Summary.Columns != len(p.columns)+2 {
		t.Fatalf("got %v, want %v in %s%.900s", got, want, p.create(), fmt.Sprint(r.Findings, r.NotChecked))
	}

	// The second time, the guards keep it from doing anything.
	repair := destructiveScript(t, r)
	target.Exec(t, repair+repair)
	after := verifyRows(t, source, target, introspect.RowOptions{})
	if len(after.Findings) > 0 || after.Verified[0].Equal != int64(len(p.rows)) {
		t.Errorf("after the repair: %v in %s%.3000s", countsOf(after), p.create(), repair)
	}
}
