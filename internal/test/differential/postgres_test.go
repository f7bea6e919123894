package differential

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

func TestPostgres(t *testing.T) {
	server := dbtest.Instance(t, schema.Postgres, "differential",
		"--autovacuum=off", "--full_page_writes=off", "--synchronous_commit=off", "--max_wal_size=128MB",
		"--max_locks_per_transaction=256", "--log_min_messages=fatal")
	driver := postgresDriver{server: server, lossyDumps: map[uint64]bool{}}
	runHistories(t, driver)
	t.Logf("%d dumps were held to the server that restored them", len(driver.lossyDumps))
}

// postgresDriver runs a batch in one database. Each history finds it as if it were new, with an empty schema public,
// because the one before it has put its own name in front of its schemas and publications.
type postgresDriver struct {
	server *dbtest.Server
	// lossyDumps holds the seeds whose dump does not restore to what was dumped.
	lossyDumps map[uint64]bool
}

const postgresClosing = `ROLLBACK;
DISCARD ALL;
SELECT format('ALTER SCHEMA %I RENAME TO %I', nspname, '{h}_' || nspname)
FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema|h\d)'
UNION ALL
SELECT format('ALTER PUBLICATION %I RENAME TO %I', pubname, '{h}_' || pubname) FROM pg_publication WHERE pubname !~ '^h\d' \gexec
CREATE SCHEMA public;`

func (postgresDriver) generate(d dice) []string { return newPostgresWriter(d).history() }

var schemaOfFunction = regexp.MustCompile(`\b(public|app|sales) \. `)

// normalize leaves out the schema of a function, which the server adds to an expression and a file keeps as written.
func (postgresDriver) normalize(expression string) string {
	return schemaOfFunction.ReplaceAllString(ddl.NormalForm(postgres.Syntax, expression), "")
}

// postgresSentinel is in every file and dump, as they must hold a table and a history may drop all of its own.
const (
	postgresSentinel       = "sentinel"
	createPostgresSentinel = "CREATE TABLE public." + postgresSentinel + " (id int);"
)

func (p postgresDriver) play(t *testing.T, batch []*history) {
	db := p.server.Create(t, "")
	p.run(t, db, batch)

	live := readLive(t, db.URL())
	dumpText := db.Dump(t, "--schema-only")
	dump := readScript(t, schema.Postgres, dumpText)
	for _, h := range batch {
		h.live = ownPart(t, h, live)
		h.dump = ownPart(t, h, dump)

		file := readScript(t, schema.Postgres, h.script(append(h.accepted(), createPostgresSentinel)...))
		file.Tables = without(file.Tables, func(table *schema.Table) bool { return table.Name == postgresSentinel })
		h.file = respellPostgres(file)
	}
	p.server.Admin().Exec(t, "DROP DATABASE "+db.Name)
	p.excuseLossyDumps(t, batch, dumpText)
}

// excuseLossyDumps is for what pg_dump does not record, such as the order of inherited columns. Where a dump's reading
// differs from the live one, the dump is restored. If the server then shows what was read, the reading is right.
func (p postgresDriver) excuseLossyDumps(t *testing.T, batch []*history, dump string) {
	agrees := func(a, b *schema.Catalog) bool { return len(dbtest.Differences(t, a, b, p.normalize)) == 0 }
	differing := without(batch, func(h *history) bool { return agrees(h.live, h.dump) })
	if len(differing) == 0 {
		return
	}

	db := p.server.Create(t, "")
	runPsql(t, db, dump)
	restored := readLive(t, db.URL())
	p.server.Admin().Exec(t, "DROP DATABASE "+db.Name)
	for _, h := range differing {
		if agrees(ownPart(t, h, restored), h.dump) {
			h.dump = h.live
			p.lossyDumps[h.seed] = true
		}
	}
}

// runPsql goes on after an error, also inside a transaction, and returns the errors.
func runPsql(t *testing.T, db dbtest.Database, script string) string {
	var errors bytes.Buffer
	client := db.Program("psql", "-Xq", "-v", "ON_ERROR_ROLLBACK=on", "-v", "VERBOSITY=terse", "-f", "-", db.URL()+"?client_encoding=UTF8")
	client.Stdin = strings.NewReader(script)
	client.Stderr = &errors
	if err := client.Run(); err != nil {
		t.Fatalf("%v\n%s", err, &errors)
	}
	return errors.String()
}

var psqlErrorLine = regexp.MustCompile(`(?m)^psql:<stdin>:(\d+): (?:ERROR|error):`)

// run gives the whole batch to one psql, and notes what was refused.
func (postgresDriver) run(t *testing.T, db dbtest.Database, batch []*history) {
	var script batchScript
	for _, h := range batch {
		script.addHistory(h)
		script.addFrame(h.script(postgresClosing))
	}
	script.addFrame(createPostgresSentinel + "\n")

	errors := runPsql(t, db, script.text.String())
	for _, match := range psqlErrorLine.FindAllStringSubmatch(errors, -1) {
		line, _ := strconv.Atoi(match[1])
		if !script.refuse(line) {
			t.Fatalf("line %d, between two histories, failed:\n%s", line, errors)
		}
	}
}

// batchScript is the text of a batch, with the statement that each of its lines belongs to.
type batchScript struct {
	text  strings.Builder
	lines []statementPlace
}

type statementPlace struct {
	history   *history
	statement int
}

func (s *batchScript) add(at statementPlace, text string) {
	s.text.WriteString(text)
	s.lines = append(s.lines, slices.Repeat([]statementPlace{at}, strings.Count(text, "\n"))...)
}

// addFrame adds lines that are no history's.
func (s *batchScript) addFrame(text string) { s.add(statementPlace{}, text) }

func (s *batchScript) addHistory(h *history) {
	for i, statement := range h.statements {
		s.add(statementPlace{history: h, statement: i}, h.script(statement))
	}
}

// refuse marks the statement on a line, and reports whether there is one.
func (s *batchScript) refuse(line int) bool {
	at := s.lines[line-1]
	if at.history != nil {
		at.history.refused[at.statement] = true
	}
	return at.history != nil
}

// ownPart is a history's share of a batch, in which its schemas and publications have their own names again.
func ownPart(t *testing.T, h *history, batch *schema.Catalog) *schema.Catalog {
	text, err := json.Marshal(h.share(batch))
	if err != nil {
		t.Fatal(err)
	}
	var renamed schema.Catalog
	if err := json.Unmarshal(bytes.ReplaceAll(text, []byte(h.name+"_"), nil), &renamed); err != nil {
		t.Fatal(err)
	}
	return respellPostgres(&renamed)
}

// respellPostgres writes out the schema public where a file leaves it unsaid, and sorts the lists that are sets.
func respellPostgres(catalog *schema.Catalog) *schema.Catalog {
	for i := range catalog.Types {
		userType := &catalog.Types[i]
		userType.Schema = cmp.Or(userType.Schema, publicSchema)
		userType.Base = bareUserType.ReplaceAllString(userType.Base, "public.$0")
	}
	for _, table := range catalog.Tables {
		respellPostgresTable(table)
	}
	for _, publication := range catalog.Publications {
		for i := range publication.Tables {
			published := &publication.Tables[i]
			published.Table.Schema = cmp.Or(published.Table.Schema, publicSchema)
			slices.Sort(published.Columns)
		}
		slices.Sort(publication.Schemas)
		slices.SortFunc(publication.Tables, func(a, b schema.PublishedTable) int {
			return cmp.Compare(a.Table.String(), b.Table.String())
		})
	}
	return catalog
}

var bareUserType = regexp.MustCompile(`^"?(` + strings.Join(postgresTypeNames, "|") + `)"?(\[\])?$`)

func respellPostgresTable(table *schema.Table) {
	table.Schema = cmp.Or(table.Schema, publicSchema)
	for i := range table.Columns {
		column := &table.Columns[i]
		column.Type = bareUserType.ReplaceAllString(column.Type, "public.$0")
	}
	for _, constraint := range table.Constraints {
		if parent := constraint.References; parent != nil {
			parent.Table.Schema = cmp.Or(parent.Table.Schema, publicSchema)
		}
	}
	respellPartitions(table.Partitioning, table.Schema)
}

// respellPartitions also drops the quotes in which the server prints some numbers. All keys here are numbers.
func respellPartitions(partitioning *schema.Partitioning, rootSchema string) {
	if partitioning == nil {
		return
	}
	for i := range partitioning.Partitions {
		partition := &partitioning.Partitions[i]
		partition.Schema = cmp.Or(partition.Schema, rootSchema)
		for _, bound := range append([][]string{partition.From, partition.To}, partition.Values...) {
			for at, value := range bound {
				bound[at] = strings.Trim(value, "'")
			}
		}
		respellPartitions(partition.Sub, rootSchema)
	}
}
