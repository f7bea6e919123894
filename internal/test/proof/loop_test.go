package proof

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

func TestRandomScriptsCloseTheirFindings(t *testing.T) {
	t.Parallel()
	fixed := 0
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			d := newDrawer(seed, []schema.Engine{schema.Oracle, schema.MySQL, schema.MariaDB, schema.Postgres}[seed%4])
			from, to := d.pair()
			target := schemaDDL(d.target, to)
			fixed += closeLoop(t, d.source, schemaDDL(d.source, from), target, parse(t, d.target, target), func(script string) *schema.Catalog {
				return parse(t, d.target, target+script)
			})
		})
	}
	t.Logf("%d pairs, %d findings fixed", *seeds, fixed)
}

func TestRandomScriptsRunOnServers(t *testing.T) {
	t.Parallel()
	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		fixed := 0
		for seed := range *liveSeeds {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				d := newDrawer(seed, server.Engine)
				from, to := d.pair()
				target, query, types := schemaDDL(d.target, to), "", []columnType{}
				for _, table := range to {
					target += d.row(table)
					for _, c := range table.columns {
						query, types = query+fmt.Sprintf("SELECT %s FROM %s;\n", spell(d.target, c.name), spell(d.target, table.name)), append(types, c.columnType)
					}
				}
				db := server.Create(t, inUTC(d.target)+target)
				values := func() []string { return strings.Split(db.Exec(t, inUTC(d.target)+query), "\n") }
				before := values()
				fixed += closeLoop(t, d.source, schemaDDL(d.source, from), target, read(t, db), func(script string) *schema.Catalog {
					db.Exec(t, script)
					for i, now := range values() {
						if !types[i].same(before[i], now) {
							t.Errorf("a stored value changed from %.50q to %.50q", before[i], now)
						}
					}
					if d.target == schema.MariaDB && strings.Contains(script, "` DEFAULT);") {
						return parse(t, d.target, db.Dump(t, "--no-data")) // information_schema shows a DEFAULT partition as the value 0
					}
					return read(t, db)
				})
			})
		}
		t.Logf("%d pairs, %d findings fixed", *liveSeeds, fixed)
	})
}

func inUTC(engine schema.Engine) string {
	if engine == schema.Postgres {
		return "SET TimeZone = 'UTC';\n"
	}
	return "SET time_zone = '+00:00';\n"
}

// closeLoop runs the target's script and compares again. It returns how many findings were fixed.
func closeLoop(t *testing.T, engine schema.Engine, sourceDDL, targetDDL string, target *schema.Catalog, run func(script string) *schema.Catalog) (fixed int) {
	source := parse(t, engine, sourceDDL)
	first := must(diff.Compare(source, target, diff.Options{}))
	text := script(t, first, "target")
	defer func() {
		if t.Failed() {
			t.Logf("source (%s):\n%s\ntarget (%s):\n%.3000s\nscript:\n%s", engine, sourceDDL, target.Engine, targetDDL, text)
		}
	}()
	after := run(text)
	second := must(diff.Compare(source, after, diff.Options{}))
	for _, f := range second.Findings {
		at := slices.IndexFunc(first.Findings, func(old diff.Finding) bool {
			return old.Rule == f.Rule && old.Subject() == f.Subject() && old.Severity != diff.Info
		})
		switch {
		case f.Severity == diff.Info, f.Example == "''" && strings.Contains(text, "keep empty strings out of"):
		case at >= 0 && runs(first.Findings[at]):
			t.Errorf("still there: %s %s: %s", f.Rule, f.Subject(), f.Message)
		case at < 0 && f.Severity == diff.Error && !foretold(text, f):
			t.Errorf("new error: %s %s: %s", f.Rule, f.Subject(), f.Message)
		}
	}
	second.Findings = slices.DeleteFunc(second.Findings, func(f diff.Finding) bool { return waits(first, f.Table) })
	if again := statements(script(t, second, "target")); again != "" {
		t.Errorf("second script: %s", again)
	}
	checkNothingNarrowed(t, target, after)
	for _, f := range first.Findings {
		if f.Severity != diff.Info && runs(f) {
			fixed++
		}
	}
	return fixed
}

// runs reports whether the script does all that the finding needs, but for loading rows.
func runs(f diff.Finding) bool {
	return len(f.Fix) > 0 && !slices.ContainsFunc(f.Fix, func(s diff.Step) bool {
		return s.Manual || s.Destructive || s.On != "target" && s.Verify == "" || strings.Contains(s.Hazard, "afterwards it still")
	})
}

// waits reports whether the script says that a table needs a second round: a key on a new
// column has to wait for the backfill, and no catalog tells if a dropped key took NOT NULL with it.
func waits(r *diff.Report, table string) bool {
	return slices.ContainsFunc(r.Script(), func(s diff.ScriptStep) bool {
		return s.Findings[0].Table == table && (strings.HasPrefix(s.Run, "once the new columns are filled") || strings.Contains(s.Hazard, "ORA-01451"))
	})
}

// foretold reports whether the script said that no type holds a new column's values.
func foretold(script string, f diff.Finding) bool {
	script = strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(script, "\n-- ", " ")), " "))
	return (f.Rule == "type-loss" || f.Rule == "charset-expansion") && (strings.Contains(script, "the nearest type") || strings.Contains(script, "refuses longer values"))
}

func checkNothingNarrowed(t *testing.T, before, after *schema.Catalog) {
	d := dialectOf(before.Engine)
	for _, old := range before.Tables {
		at := slices.IndexFunc(after.Tables, func(now *schema.Table) bool { return strings.EqualFold(now.Name, old.Name) })
		if at < 0 {
			t.Fatalf("%s is gone", old.Name)
		}
		for _, c := range old.Columns {
			now := after.Tables[at].Column(c.Name)
			if now == nil {
				t.Fatalf("%s.%s is gone", old.Name, c.Name)
			}
			for _, loss := range value.Fit(d.Domain(before, &c), d.Domain(after, now)) {
				if loss.Grade != value.Edge && loss.Aspect != value.TimeZone { // the script says which zone it assumes
					t.Errorf("narrowed: %s from %s to %s: it %s", c.Name, c.Type, now.Type, loss.Detail)
				}
			}
			if c.Comment != now.Comment || (c.Default == "") != (now.Default == "") {
				t.Errorf("lost its default or comment: %+v is now %+v", c, *now)
			}
		}
	}
}
