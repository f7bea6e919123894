package proof

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	_ "github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// session runs a statement and returns the first value of its result, if it has one.
type session func(statement string) (string, error)

// connect keeps one connection open, because a client for each value would take minutes.
func connect(t *testing.T, db dbtest.Database) session {
	if db.Engine == schema.Postgres {
		conn := must(pgconn.Connect(t.Context(), db.URL()+"?TimeZone=UTC"))
		t.Cleanup(func() { conn.Close(context.Background()) })
		return func(statement string) (string, error) {
			results, err := conn.Exec(t.Context(), statement).ReadAll()
			if err != nil || len(results[0].Rows) == 0 {
				return "", err
			}
			return string(results[0].Rows[0][0]), nil
		}
	}
	pool := must(sql.Open("mysql", fmt.Sprintf("root@tcp(127.0.0.1:%d)/%s?time_zone=%%27%%2B00:00%%27", db.Port, db.Name)))
	t.Cleanup(func() { pool.Close() })
	return func(statement string) (first string, err error) {
		if err = pool.QueryRow(statement).Scan(&first); errors.Is(err, sql.ErrNoRows) {
			err = nil
		}
		return first, err
	}
}

// bench is a database with a table for each type, which holds its boundary values.
type bench struct {
	dbtest.Database
	run    session
	types  []columnType
	stored map[[2]string]*string
}

func oneColumn(i int, c columnType) string {
	return fmt.Sprintf("CREATE TABLE t%d (id integer PRIMARY KEY, c %s);\n", i, c.sql)
}

func newBench(t *testing.T, engine schema.Engine) *bench {
	b := &bench{types: typesOf[engine], stored: map[[2]string]*string{}}
	setup := prelude(engine) + inUTC(engine)
	for i, c := range b.types {
		setup += oneColumn(i, c) + fmt.Sprintf("INSERT INTO t%d VALUES (0, NULL);\n", i)
		for n, v := range c.values {
			setup += fmt.Sprintf("INSERT INTO t%d VALUES (%d, %s);\n", i, n+1, dialectOf(engine).Literal(v))
		}
	}
	b.Database = dbtest.Start(t, engine).Create(t, setup)
	b.run = connect(t, b.Database)
	return b
}

// store writes a value into a type and reads it back; nil if it is refused.
func (b *bench) store(i int, text string) *string {
	key := [2]string{b.types[i].sql, text}
	if known, found := b.stored[key]; found {
		return known
	}
	b.stored[key] = nil
	if _, err := b.run(fmt.Sprintf("INSERT INTO t%d VALUES (-1, %s)", i, dialectOf(b.Engine).Literal(text))); err != nil {
		return nil
	}
	expression := "CONCAT(c)"
	if b.Engine == schema.Postgres {
		expression = map[bool]string{true: "encode(c, 'escape')", false: "c::text"}[b.types[i].group == "bytes"]
	} else if b.types[i].sql == "float" {
		expression = "c + 0e0" // a float prints only six digits
	}
	back := must(b.run(fmt.Sprintf("SELECT %s FROM t%d WHERE id = -1", expression, i)))
	must(b.run(fmt.Sprintf("DELETE FROM t%d WHERE id = -1", i)))
	if b.types[i].is("float", "real") {
		back = strconv.FormatFloat(must(strconv.ParseFloat(back, 32)), 'g', -1, 32)
	}
	b.stored[key] = &back
	return &back
}

var repetition = regexp.MustCompile(`^(.+) repeated (\d+) times$`)

func expand(example string) string {
	if match := repetition.FindStringSubmatch(example); match != nil {
		return strings.Repeat(match[1], must(strconv.Atoi(match[2])))
	}
	return example
}

// typePair is a source type and a target type, by their indexes.
type typePair struct {
	source, target *bench
	from, to       int
}

func (p typePair) String() string {
	return fmt.Sprintf("%s %s to %s %s", p.source.Engine, p.source.types[p.from].sql, p.target.Engine, p.target.types[p.to].sql)
}

// survives reports whether a value of the source is the same after the target has held it.
func (p typePair) survives(text string) bool {
	group := p.source.types[p.from].group
	sent := *p.source.store(p.from, text)
	if group == "number" && (p.source.types[p.from].sql == "boolean" || p.target.types[p.to].group == "number") {
		sent = canonical(group, sent)
	}
	if p.target.types[p.to].group == "moment" {
		sent = strings.TrimSuffix(sent, "+00")
	}
	arrived := p.target.store(p.to, sent)
	if p.target.types[p.to].group == "number" {
		group = "number"
	}
	return arrived != nil && canonical(group, *arrived) == canonical(group, sent)
}

type tally struct{ pairs, fitting, examples, probes int }

func TestVerdictsOnTypesMatchTheServers(t *testing.T) {
	t.Parallel()
	var benches []*bench
	for _, engine := range dbtest.Engines {
		benches = append(benches, newBench(t, engine))
	}
	var n tally
	for _, source := range benches {
		catalog := read(t, source.Database)
		for _, target := range benches {
			for to := range target.types {
				checkTargetType(t, catalog, typePair{source: source, target: target, to: to}, &n)
			}
		}
	}
	t.Logf("%+v", n)
}

// checkTargetType sends every source type of a like kind into one target type.
func checkTargetType(t *testing.T, source *schema.Catalog, p typePair, n *tally) {
	to, ddl := p.target.types[p.to], prelude(p.target.Engine)
	var tables []string
	for i, from := range p.source.types {
		if from.group == to.group || from.group == "text" && to.group == "number" || to.group == "text" && to.sql != "uuid" && from.group != "bytes" {
			ddl, tables = ddl+oneColumn(i, to), append(tables, fmt.Sprint("t", i))
		}
	}
	r := must(diff.Compare(source, parse(t, p.target.Engine, ddl), diff.Options{Tables: tables}))
	for _, table := range tables {
		p.from = must(strconv.Atoi(table[1:]))
		var losses []diff.Finding
		for _, f := range r.Findings {
			if f.Table == table && f.Column == "c" && f.Severity != diff.Info {
				losses = append(losses, f)
			}
		}
		p.check(t, losses, n)
	}
}

func (p typePair) check(t *testing.T, losses []diff.Finding, n *tally) {
	lost := slices.DeleteFunc(slices.Clone(p.source.types[p.from].values), p.survives)
	if n.pairs++; len(losses) == 0 {
		if n.fitting++; len(lost) > 0 {
			t.Errorf("%v: called fitting, but loses %.40q", p, lost)
		}
		return
	}
	var conditions []string
	for _, f := range losses {
		_, condition, probed := strings.Cut(f.Probe, " WHERE ")
		if conditions = append(conditions, condition); !probed {
			t.Errorf("%v: no probe: %s", p, f.Message)
			return
		}
		switch example := expand(f.Example); {
		case p.source.store(p.from, example) == nil:
			t.Errorf("%v: the source refuses the example %.40q", p, f.Example)
		case strings.Contains(f.Message, "c has a time zone"): // all sessions here are in UTC, where nothing shifts
		case p.survives(example):
			t.Errorf("%v: the example %.40q survives", p, f.Example)
		default:
			n.examples++
		}
	}
	query := fmt.Sprintf("SELECT COUNT(*) FROM t%d WHERE %s", p.from, strings.Join(conditions, " OR "))
	if counted, err := p.source.run(query); counted != fmt.Sprint(len(lost)) {
		t.Errorf("%v: counted %s, but it loses %.12q (%v): %.200s", p, counted, lost, err, query)
	}
	n.probes++
}

func TestProbesCountThePlantedRows(t *testing.T) {
	t.Parallel()
	onEachServer(t, func(t *testing.T, server *dbtest.Server) {
		db := server.Create(t, `CREATE TABLE t (id int PRIMARY KEY, code varchar(9)`+dialect.When(server.Engine != schema.Postgres, " COLLATE utf8mb4_bin")+` NOT NULL UNIQUE,
			  note varchar(9), amount int, gone int);
			INSERT INTO t VALUES (1, 'ann', NULL, 1, 1), (2, 'Ann', NULL, 1, NULL), (3, 'ANN', 'é', 1, NULL), (4, 'e', 'b', 2, NULL), (5, 'é', NULL, NULL, NULL), (6, 'z', 'a', NULL, NULL);
			CREATE TABLE narrow (a int, b int, PRIMARY KEY (a, b));
			INSERT INTO narrow VALUES (1, 1), (1, 2), (1, 3), (2, 1);
			CREATE TABLE ranged (id int PRIMARY KEY); INSERT INTO ranged VALUES (-5), (9), (10), (11);
			CREATE TABLE listed (id int, land varchar(2)); INSERT INTO listed VALUES (1, 'DE'), (2, 'FR'), (3, 'CN'), (4, NULL), (5, 'US');
			CREATE TABLE dated (day date PRIMARY KEY); INSERT INTO dated VALUES ('2019-12-31'), ('2020-01-01');`)
		r := must(diff.Compare(read(t, db), parse(t, schema.MySQL, `
			CREATE TABLE t (id int PRIMARY KEY, code varchar(9) COLLATE utf8mb4_0900_ai_ci NOT NULL UNIQUE, note varchar(9) NOT NULL, amount int UNIQUE);
			CREATE TABLE narrow (a int PRIMARY KEY, b int NOT NULL);
			CREATE TABLE ranged (id int PRIMARY KEY) PARTITION BY RANGE (id) (PARTITION p VALUES LESS THAN (10));
			CREATE TABLE listed (id int, land varchar(2)) PARTITION BY LIST COLUMNS (land) (PARTITION p VALUES IN ('DE', 'FR'));
			CREATE TABLE dated (day date PRIMARY KEY) PARTITION BY RANGE (TO_DAYS(day)) (PARTITION p VALUES LESS THAN (TO_DAYS('2020-01-01')));`), diff.Options{}))
		r.SetCounts(must(introspect.Probe(t.Context(), introspect.Source{Location: db.URL()}, r.Probes(), introspect.ProbeOptions{})))
		for what, want := range map[string]int64{"collation-collision t": 3, "column-nullability t": 3, "constraint-extra t": 2, "column-missing t": 1,
			"key-mismatch narrow": 2, "partition-missing ranged": 2, "partition-missing listed": 3, "partition-missing dated": 1} {
			at := slices.IndexFunc(r.Findings, func(f diff.Finding) bool { return f.Rule+" "+f.Table == what && f.RowsAtRisk != nil })
			if at < 0 {
				t.Errorf("%s was not counted: %v", what, r.NotChecked)
			} else if f := r.Findings[at]; *f.RowsAtRisk != want || f.Severity != diff.Error {
				t.Errorf("%s: %s with %d rows, want an error with %d: %s", what, f.Severity, *f.RowsAtRisk, want, f.Probe)
			}
		}
	})
}
