package differential

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

func TestMySQL(t *testing.T) {
	server := dbtest.Instance(t, schema.MySQL, "differential", "--skip-log-bin", "--performance-schema=OFF", "--tls-version=",
		"--innodb-flush-method=nosync", "--innodb-file-per-table=OFF",
		"--innodb-stats-persistent=OFF", "--innodb-log-writer-threads=OFF")
	server.Admin().Exec(t, "ALTER INSTANCE DISABLE INNODB REDO_LOG")
	runHistories(t, newMySQLDriver(t, server))
}

func TestMariaDB(t *testing.T) {
	server := dbtest.Instance(t, schema.MariaDB, "differential", "--skip-log-bin",
		"--debug-no-sync", "--innodb-stats-persistent=OFF", "--innodb-file-per-table=OFF")
	runHistories(t, newMySQLDriver(t, server))
}

// A history starts in its first database, and may create the second.
const (
	firstDatabase  = ownName + "_a"
	secondDatabase = ownName + "_b"
	mysqlOpening   = "CREATE DATABASE " + firstDatabase + "; USE " + firstDatabase + ";"
)

// mysqlDriver runs histories on MySQL or MariaDB.
type mysqlDriver struct {
	admin dbtest.Database
	// defaultCollations are the server's, by character set.
	defaultCollations map[string]string
}

func newMySQLDriver(t *testing.T, server *dbtest.Server) mysqlDriver {
	m := mysqlDriver{admin: server.Admin(), defaultCollations: map[string]string{}}
	rows := m.admin.Exec(t, "SELECT character_set_name, default_collate_name FROM information_schema.character_sets")
	for row := range strings.Lines(rows) {
		charset, collation, _ := strings.Cut(strings.TrimSpace(row), "\t")
		m.defaultCollations[charset] = collation
	}
	return m
}

func (m mysqlDriver) generate(d dice) []string {
	return newMySQLWriter(d, m.admin.Engine == schema.MariaDB).history()
}

func (mysqlDriver) normalize(expression string) string {
	// MariaDB prints a string that is compared with a BIGINT as the number for which it stands there.
	return strings.ReplaceAll(ddl.NormalForm(mysql.Syntax, expression), "<> 'a;'", "<> 0")
}

func (m mysqlDriver) play(t *testing.T, batch []*history) {
	m.run(t, batch)

	databases := strings.Fields(m.admin.Exec(t, "SHOW DATABASES LIKE 'h%'"))
	live := readLive(t, m.admin.URL(), databases...)
	dump := m.dump(t, databases)
	m.admin.Exec(t, "SET foreign_key_checks = 0; DROP DATABASE "+strings.Join(databases, "; DROP DATABASE "))
	m.setReadings(t, batch, live, dump)
}

func (m mysqlDriver) dump(t *testing.T, databases []string) string {
	options := []string{"--routines", "--no-data", "--skip-lock-tables", "--no-tablespaces", "--databases"}
	first := dbtest.Database{Server: m.admin.Server, Name: databases[0]}
	return first.Dump(t, append(options, databases[1:]...)...)
}

func (m mysqlDriver) setReadings(t *testing.T, batch []*history, live *schema.Catalog, dumpText string) {
	dump := readScript(t, m.admin.Engine, dumpText)
	m.fillDefaults(dump)
	for _, h := range batch {
		h.live = h.share(live)
		h.dump = h.share(dump)
		h.file = m.readFile(t, h)
		if m.admin.Engine == schema.MariaDB {
			renameColumnChecks(h.live, h.dump)
			dropRestoredIndexes(h.live, h.dump)
		}
	}
}

// renameColumnChecks allows for MariaDB, whose catalog still lists the check of a renamed column under the
// column's first name. No statement can use that name, and a dump does not have it.
func renameColumnChecks(live, dump *schema.Catalog) {
	for _, table := range live.Tables {
		at := slices.IndexFunc(dump.Tables, func(other *schema.Table) bool { return other.ID() == table.ID() })
		if at < 0 {
			continue
		}
		for i := range table.Constraints {
			check := &table.Constraints[i]
			if check.Kind != schema.Check || tableCheckName.MatchString(check.Name) {
				continue
			}
			for _, dumped := range dump.Tables[at].Constraints {
				if table.Column(dumped.Name) != nil && dumped.Expression == check.Expression {
					check.Name = dumped.Name
				}
			}
		}
	}
}

// dropRestoredIndexes allows for MariaDB, which lets a primary key go although a foreign key has no other index.
// Restoring the dump makes that index anew, and so does reading it.
func dropRestoredIndexes(live, dump *schema.Catalog) {
	for _, table := range dump.Tables {
		at := slices.IndexFunc(live.Tables, func(other *schema.Table) bool { return other.ID() == table.ID() })
		if at < 0 {
			continue
		}
		table.Indexes = without(table.Indexes, func(index schema.Index) bool {
			isLive := slices.ContainsFunc(live.Tables[at].Indexes, func(other schema.Index) bool { return other.Name == index.Name })
			return !isLive && slices.ContainsFunc(table.Constraints, func(k schema.Constraint) bool {
				return k.Name == index.Name && k.Kind == schema.ForeignKey
			})
		})
	}
}

var tableCheckName = regexp.MustCompile(`^(ck|CONSTRAINT_)\d+$`)

var refusedLine = regexp.MustCompile(`(?m)^ERROR.*? at line (\d+)`)

// run gives the whole batch to one client, which goes on after an error and reconnects for each history.
func (m mysqlDriver) run(t *testing.T, batch []*history) {
	var script batchScript
	for _, h := range batch {
		script.addFrame(h.script("connect mysql", mysqlOpening))
		script.addHistory(h)
	}

	var errors bytes.Buffer
	client := m.admin.Client()
	client.Args = append(client.Args, "--force")
	client.Stdin = strings.NewReader(script.text.String())
	client.Stderr = &errors
	if err := client.Run(); client.ProcessState == nil {
		t.Fatal(err)
	}

	for _, match := range refusedLine.FindAllStringSubmatch(errors.String(), -1) {
		line, _ := strconv.Atoi(match[1])
		if !script.refuse(line) {
			t.Fatalf("a history could not start:\n%s", &errors)
		}
	}
}

// readFile reads a history that names no database as a migration is written, with no USE.
func (m mysqlDriver) readFile(t *testing.T, h *history) *schema.Catalog {
	statements := h.accepted()
	if slices.ContainsFunc(statements, func(s string) bool { return strings.Contains(s, ownName) }) {
		statements = slices.Insert(statements, 0, mysqlOpening)
	}
	// A file must hold a table, and a history may drop all of its own.
	const sentinel = "sentinel"
	statements = append(statements, fmt.Sprintf("CREATE TABLE %s (id int);", sentinel))

	file := readScript(t, m.admin.Engine, h.script(statements...))
	file.Tables = without(file.Tables, func(table *schema.Table) bool { return table.Name == sentinel })
	home := strings.ReplaceAll(firstDatabase, ownName, h.name)
	for _, table := range file.Tables {
		table.Schema = cmp.Or(table.Schema, home)
		for _, constraint := range table.Constraints {
			if parent := constraint.References; parent != nil {
				parent.Table.Schema = cmp.Or(parent.Table.Schema, home)
			}
		}
	}
	m.fillDefaults(file)
	respellTimes(file)
	return file
}

var singleDigit = regexp.MustCompile(`^'?(\d)'?$`)

// respellTimes writes the default of a TIME or a YEAR as the server prints it, where a history gives one digit.
func respellTimes(catalog *schema.Catalog) {
	spellings := map[string]string{"time": "'00:00:0$1'", "year": "200$1"}
	for _, table := range catalog.Tables {
		for i := range table.Columns {
			column := &table.Columns[i]
			if spelling, found := spellings[column.Type]; found {
				column.Default = singleDigit.ReplaceAllString(column.Default, spelling)
			}
		}
	}
}

var textType = regexp.MustCompile(`^(\w*char\(|\w*text$|enum\(|set\()`)

// fillDefaults writes out the character sets and collations that DDL leaves to the server's settings.
func (m mysqlDriver) fillDefaults(catalog *schema.Catalog) {
	fill := func(charset, collation *string) {
		*charset = cmp.Or(*charset, catalog.Charset, "utf8mb4")
		*collation = cmp.Or(*collation, m.defaultCollations[*charset])
	}
	for _, table := range catalog.Tables {
		fill(&table.Charset, &table.Collation)
		for i := range table.Columns {
			if column := &table.Columns[i]; textType.MatchString(column.Type) {
				fill(&column.Charset, &column.Collation)
			}
		}
	}
}
