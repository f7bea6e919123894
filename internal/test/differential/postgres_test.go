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
	runHistories(t, postgresDriver{server: server})
}

// postgresDriver runs a batch in one database. Each history finds it as if it were new, with an empty schema public,
// because the one before it has put its own name in front of its schemas and publications.
type postgresDriver struct{ server *dbtest.Server }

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
	dump := readScript(t, schema.Postgres, db.Dump(t, "--schema-only"))
	orderInheritedColumns(dump, live, strings.Split(db.Exec(t, listChildren), "\n"))
	for _, h := range batch {
		h.live = respellPostgres(withoutPrefix(t, h.share(live), h.name+"_"))
		h.dump = respellPostgres(withoutPrefix(t, h.share(dump), h.name+"_"))

		file := readScript(t, schema.Postgres, h.script(append(h.accepted(), createPostgresSentinel)...))
		file.Tables = without(file.Tables, func(table *schema.Table) bool { return table.Name == postgresSentinel })
		h.file = respellPostgres(file)
	}
	p.server.Admin().Exec(t, "DROP DATABASE "+db.Name)
}

const listChildren = `SELECT nspname || '.' || relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
	WHERE c.oid IN (SELECT inhrelid FROM pg_inherits) AND NOT relispartition`

// orderInheritedColumns makes up for what pg_dump does not record: a restored child has its parents' columns first.
func orderInheritedColumns(dump, live *schema.Catalog, children []string) {
	places := map[string]int{}
	for _, table := range live.Tables {
		for i, column := range table.Columns {
			places[table.ID().String()+"."+column.Name] = i
		}
	}
	for _, table := range dump.Tables {
		name := table.ID().String()
		if slices.Contains(children, name) {
			slices.SortFunc(table.Columns, func(a, b schema.Column) int { return places[name+"."+a.Name] - places[name+"."+b.Name] })
		}
	}
}

var psqlErrorLine = regexp.MustCompile(`(?m)^psql:<stdin>:(\d+): (?:ERROR|error):`)

// run gives the whole batch to one psql, which goes on after an error, also inside a transaction.
func (postgresDriver) run(t *testing.T, db dbtest.Database, batch []*history) {
	var script batchScript
	for _, h := range batch {
		script.addHistory(h)
		script.addFrame(h.script(postgresClosing))
	}
	script.addFrame(createPostgresSentinel + "\n")

	var errors bytes.Buffer
	client := db.Program("psql", "-Xq", "-v", "ON_ERROR_ROLLBACK=on", "-v", "VERBOSITY=terse", "-f", "-", db.URL()+"?client_encoding=UTF8")
	client.Stdin = strings.NewReader(script.text.String())
	client.Stderr = &errors
	if err := client.Run(); err != nil {
		t.Fatalf("%v\n%s", err, &errors)
	}

	for _, match := range psqlErrorLine.FindAllStringSubmatch(errors.String(), -1) {
		line, _ := strconv.Atoi(match[1])
		if !script.refuse(line) {
			t.Fatalf("line %d, between two histories, failed:\n%s", line, &errors)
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

// withoutPrefix gives back their own names to schemas and publications, wherever they stand.
func withoutPrefix(t *testing.T, catalog *schema.Catalog, prefix string) *schema.Catalog {
	text, err := json.Marshal(catalog)
	if err != nil {
		t.Fatal(err)
	}
	var renamed schema.Catalog
	if err := json.Unmarshal(bytes.ReplaceAll(text, []byte(prefix), nil), &renamed); err != nil {
		t.Fatal(err)
	}
	return &renamed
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
