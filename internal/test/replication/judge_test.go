package replication

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// pair is a table t on each side, and what is written to the source's.
type pair struct {
	name, source, target string
	writes               []string
	// read selects what should be equal on both sides; readTarget replaces it on the target.
	read, readTarget string
	// publication follows CREATE PUBLICATION's name.
	publication string
	binary      bool
}

func (p pair) reading(side int) string {
	return cmp.Or([]string{"", p.readTarget}[side], p.read, "SELECT * FROM t")
}

// kind is a type with its boundary values, those likeliest to be refused last.
type kind struct {
	name   string
	values []string
}

// kinds reads lines of "type: value | value". A blank line starts another group.
func kinds(text string) (groups [][]kind) {
	for block := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
		var group []kind
		for line := range strings.Lines(block) {
			name, values, _ := strings.Cut(strings.TrimSpace(line), ": ")
			group = append(group, kind{name, strings.Split(values, " | ")})
		}
		groups = append(groups, group)
	}
	return groups
}

// typePairs pairs all types within each group, and the first of each group with the others' first.
func typePairs(groups [][]kind, preamble string) (pairs []pair) {
	var firsts []kind
	for _, group := range groups {
		firsts = append(firsts, group[0])
	}
	for _, group := range append(slices.Clip(groups), firsts) {
		for _, from := range group {
			for _, to := range group {
				if from.name != to.name {
					pairs = append(pairs, typePair(from, to, preamble))
				}
			}
		}
	}
	return pairs
}

func typePair(from, to kind, preamble string) pair {
	table := func(k kind) string {
		return map[bool]string{true: preamble}[strings.HasPrefix(k.name, "own_")] + "CREATE TABLE t (id int PRIMARY KEY, c " + k.name + ");"
	}
	p := pair{name: from.name + " to " + to.name, source: table(from), target: table(to)}
	// Printed as they are, bytes would look like the text of their hex digits.
	asBytes := map[string]string{"bytea": "SELECT id, encode(c, 'escape') FROM t", "uuid": "SELECT id, encode(uuid_send(c), 'escape') FROM t"}
	if from.name == "bytea" || to.name == "bytea" {
		p.read, p.readTarget = asBytes[from.name], map[bool]string{true: asBytes[to.name], false: "SELECT * FROM t"}[to.name == "bytea"]
	}
	for i, value := range from.values {
		p.writes = append(p.writes, fmt.Sprintf("INSERT INTO t VALUES (%d, %s)", i, value))
	}
	return p
}

// sample keeps one pair in so many, unless the whole matrix is asked for.
func sample(pairs []pair, every int) (kept []pair) {
	for i, p := range pairs {
		if i%every == 0 || os.Getenv("DRIFTCHECK_TEST_MATRIX") != "" {
			kept = append(kept, p)
		}
	}
	return kept
}

// readBack runs a script that prints "#" ahead of each pair's rows.
func readBack(t *testing.T, db dbtest.Database, script string) (tables [][]string) {
	for line := range strings.Lines(db.Exec(t, script)) {
		if line = strings.TrimSuffix(line, "\n"); line == "#" {
			tables = append(tables, nil)
			continue
		}
		fields := strings.Split(line, "\t")
		for i := range fields {
			fields[i] = plain(fields[i])
		}
		tables[len(tables)-1] = append(tables[len(tables)-1], strings.Join(fields, " | "))
	}
	return tables
}

var (
	numeral  = regexp.MustCompile(`^-?\d+(\.\d+)?(e[-+]?\d+)?$`)
	spelling = regexp.MustCompile(`( 00:00:00)?(\.0+)?(\+00)?$`)
	fraction = regexp.MustCompile(`(\.\d*[1-9])0+\b`)
)

// plain removes what is only a type's way of printing a value.
func plain(text string) string {
	if text = strings.TrimRight(text, " "); numeral.MatchString(text) {
		if n, ok := new(big.Rat).SetString(text); ok {
			return n.RatString()
		}
	}
	var object map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &object) == nil {
		sorted, _ := json.Marshal(object)
		return string(sorted)
	}
	return fraction.ReplaceAllString(spelling.ReplaceAllString(text, ""), "$1")
}

// outcome is what replication did with a pair.
type outcome struct {
	stopped        string
	source, target []string
}

// harm lists the effects that were seen. After a stop, only rows that are never updated can be compared.
func (o outcome) harm(p pair) (effects []diff.Effect) {
	slices.Sort(o.source)
	slices.Sort(o.target)
	altered := !slices.Equal(o.source, o.target)
	if o.stopped != "" {
		effects = append(effects, diff.Stops)
		altered = !slices.ContainsFunc(p.writes, func(w string) bool { return !strings.HasPrefix(w, "INSERT") }) &&
			slices.ContainsFunc(o.target, func(row string) bool { return !slices.Contains(o.source, row) })
	}
	if altered {
		effects = append(effects, diff.Silent)
	}
	return effects
}

// judge fails unless an error or a warning predicts a harm that was seen or, with none seen, there is no error.
func judge(t *testing.T, p pair, seen outcome, how string, source, target *schema.Catalog, options diff.Options) {
	t.Helper()
	report, err := diff.Compare(source, target, options)
	if err != nil {
		t.Errorf("%s (%s): %v", p.name, how, err)
		return
	}
	harm := seen.harm(p)
	right, said := len(harm) == 0, ""
	for _, f := range report.Findings {
		if f.Severity != diff.Info {
			said += fmt.Sprintf(" [%s %s %s]", f.Rule, f.Severity, f.Effect)
			right = right && (len(harm) > 0 || f.Severity != diff.Error) || slices.Contains(harm, f.Effect)
		}
	}
	if !right {
		t.Errorf("%s (%s): saw %v, predicted%s; wrote %.40q, read %.40q %.60s", p.name, how, harm, cmp.Or(said, " nothing"), seen.source, seen.target, seen.stopped)
	}
}

func load(t *testing.T, source introspect.Source) *schema.Catalog {
	t.Helper()
	catalog, err := introspect.Load(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func fromDDL(t *testing.T, engine schema.Engine, script string) *schema.Catalog {
	t.Helper()
	return load(t, introspect.Source{Location: string(engine) + ":-", Stdin: strings.NewReader(script)})
}

// shape is a pair whose tables are given by what follows CREATE TABLE t, with writes that "; " separates.
func shape(name, source, target, writes string, with ...func(*pair)) pair {
	create := func(text string) string {
		if strings.HasPrefix(text, "(") {
			text = "CREATE TABLE t " + text
		}
		return text + ";"
	}
	p := pair{name: name, source: create(source), target: create(target), writes: strings.Split(writes, "; "), read: "SELECT id, a, b FROM t"}
	for _, change := range with {
		change(&p)
	}
	return p
}

func reads(query string) func(*pair)       { return func(p *pair) { p.read = query } }
func readsTarget(query string) func(*pair) { return func(p *pair) { p.readTarget = query } }

const (
	keyed   = "(id int PRIMARY KEY, a int, b int)"
	keyless = "(id int, a int, b int)"
	insert  = "INSERT INTO t (id, a, b) VALUES (1, 10, 20), (2, 11, 21), (3, 12, 22)"
	churn   = insert + "; UPDATE t SET a = 15 WHERE id = 1; DELETE FROM t WHERE id = 2"
	twins   = "INSERT INTO t (id, a, b) VALUES (1, 10, 20); INSERT INTO t (id, a, b) VALUES (2, 10, 20)"
	nulls   = "INSERT INTO t (id, a, b) VALUES (1, NULL, NULL)"
)

// commonShapes are valid on both engines.
var commonShapes = []pair{
	shape("identical", keyed, keyed, churn),
	shape("like columns swapped", keyed, "(id int PRIMARY KEY, b int, a int)", churn),
	shape("unlike columns swapped", "(id int PRIMARY KEY, a int, b varchar(9))", "(id int PRIMARY KEY, b varchar(9), a int)", churn),
	shape("last column missing", keyed, "(id int PRIMARY KEY, a int)", churn, readsTarget("SELECT id, a, NULL FROM t")),
	shape("middle column missing", keyed, "(id int PRIMARY KEY, b int)", churn, readsTarget("SELECT id, NULL, b FROM t")),
	shape("unlike middle column missing", "(id int PRIMARY KEY, a varchar(9), b int)", "(id int PRIMARY KEY, b int)", churn, readsTarget("SELECT id, NULL, b FROM t")),
	shape("column renamed", keyed, "(id int PRIMARY KEY, a int, z int)", churn, readsTarget("SELECT id, a, z FROM t")),
	shape("extra column last", keyed, "(id int PRIMARY KEY, a int, b int, x int)", churn),
	shape("extra column in the middle", keyed, "(id int PRIMARY KEY, a int, x int, b int)", churn),
	shape("unlike extra column in the middle", keyed, "(id int PRIMARY KEY, a int, x date, b int)", churn),
	shape("extra NOT NULL", keyed, "(id int PRIMARY KEY, a int, b int, x int NOT NULL)", churn),
	shape("extra NOT NULL with a default", keyed, "(id int PRIMARY KEY, a int, b int, x int NOT NULL DEFAULT 1)", churn),
	shape("target NOT NULL", keyed, "(id int PRIMARY KEY, a int NOT NULL, b int)", nulls),
	shape("target NOT NULL with a default", keyed, "(id int PRIMARY KEY, a int NOT NULL DEFAULT 1, b int)", nulls),
	shape("source NOT NULL", "(id int PRIMARY KEY, a int NOT NULL, b int)", keyed, churn),
	shape("defaults differ", "(id int PRIMARY KEY, a int DEFAULT 1, b int)", "(id int PRIMARY KEY, a int DEFAULT 2, b int)", "INSERT INTO t (id) VALUES (1)"),
	shape("target keyless", keyed, keyless, churn),
	shape("source keyless", keyless, keyed, churn+"; "+insert),
	shape("both keyless", keyless, keyless, churn),
	shape("target has only a unique key", keyed, "(id int NOT NULL UNIQUE, a int, b int)", churn),
	shape("source-only unique", "(id int PRIMARY KEY, a int UNIQUE, b int)", keyed, churn),
	shape("target-only unique", keyed, "(id int PRIMARY KEY, a int UNIQUE, b int)", twins),
	shape("target-only check", keyed, "(id int PRIMARY KEY, a int CHECK (a < 5), b int)", churn),
	shape("target-only foreign key", keyed, "CREATE TABLE t_parent (id int PRIMARY KEY); CREATE TABLE t (id int PRIMARY KEY, a int, b int, FOREIGN KEY (a) REFERENCES t_parent (id))", churn),
	shape("target key narrower", "(id int, a int, b int, PRIMARY KEY (id, a))", keyed, insert+"; INSERT INTO t VALUES (1, 99, 0)"),
	shape("target key wider", keyed, "(id int, a int, b int, PRIMARY KEY (id, a))", churn+"; INSERT INTO t VALUES (9, NULL, 0)"),
	shape("target key elsewhere", keyed, "(id int, a int PRIMARY KEY, b int)", twins),
	shape("key in another order", "(id int, a int, b int, PRIMARY KEY (id, a))", "(id int, a int, b int, PRIMARY KEY (a, id))", churn),
	shape("generated into plain", "(id int PRIMARY KEY, a int, b int GENERATED ALWAYS AS (a * 2) STORED)", keyed, "INSERT INTO t (id, a) VALUES (1, 2)"),
	shape("plain into generated", keyed, "(id int PRIMARY KEY, a int, b int GENERATED ALWAYS AS (a * 3) STORED)", churn),
	shape("generated on both", "(id int PRIMARY KEY, a int, b int GENERATED ALWAYS AS (a * 2) STORED)", "(id int PRIMARY KEY, a int, b int GENERATED ALWAYS AS (a * 2) STORED)", "INSERT INTO t (id, a) VALUES (1, 2)"),
	shape("generated otherwise", "(id int PRIMARY KEY, a int, b int GENERATED ALWAYS AS (a * 2) STORED)", "(id int PRIMARY KEY, a int, b int GENERATED ALWAYS AS (a * 3) STORED)", "INSERT INTO t (id, a) VALUES (1, 2)"),
	shape("extra generated", keyed, "(id int PRIMARY KEY, a int, b int, x int GENERATED ALWAYS AS (a * 2) STORED)", churn),
}
