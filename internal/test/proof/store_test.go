package proof

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

// session runs a statement in UTC and returns the first value of its result, if it has one.
// It keeps its connection open, because a client for each value would take minutes.
type session func(statement string) (string, error)

func postgresSession(t *testing.T, db dbtest.Database) session {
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

func mysqlSession(t *testing.T, db dbtest.Database) session {
	address := fmt.Sprintf("root@tcp(127.0.0.1:%d)/%s?time_zone=%s", db.Port, db.Name, url.QueryEscape("'+00:00'"))
	pool := must(sql.Open("mysql", address))
	t.Cleanup(func() { pool.Close() })

	return func(statement string) (string, error) {
		var first string
		err := pool.QueryRow(statement).Scan(&first)
		if errors.Is(err, sql.ErrNoRows) {
			return "", nil
		}
		return first, err
	}
}

// refusesValue tells a server's verdict on a value from a broken statement or connection.
func refusesValue(err error) bool {
	const (
		dataException = "22"
		// MySQL gives these two a general SQLSTATE.
		dataTruncated  = 1265
		incorrectValue = 1366
	)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code[:2] == dataException
	}
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
		class := string(refusal.SQLState[:2])
		return class == dataException || refusal.Number == dataTruncated || refusal.Number == incorrectValue
	}
	return false
}

// typeTable is a table whose column c has one type, and holds NULL and that type's boundary values.
type typeTable struct {
	columnType
	name   string
	engine schema.Engine
	run    session
	// stored remembers what came of each value that was written.
	stored map[string]storeResult
}

type storeResult struct {
	printed  string
	accepted bool
}

// typeDatabase has a table for each of an engine's types.
type typeDatabase struct {
	dbtest.Database
	tables []typeTable
}

func oneColumnTable(name string, c columnType) string {
	return fmt.Sprintf("CREATE TABLE %s (id integer PRIMARY KEY, c %s);\n", name, c.sql)
}

func newTypeDatabase(t *testing.T, engine schema.Engine) typeDatabase {
	db := typeDatabase{Database: dbtest.Start(t, engine).Create(t, prelude(engine))}
	connect := mysqlSession
	if engine == schema.Postgres {
		connect = postgresSession
	}
	run := connect(t, db.Database)

	setup := inUTC(engine)
	for i, c := range typesOf[engine] {
		name := fmt.Sprint("t", i)
		setup += oneColumnTable(name, c)
		setup += fmt.Sprintf("INSERT INTO %s VALUES (0, NULL);\n", name)
		for n, text := range c.values {
			setup += fmt.Sprintf("INSERT INTO %s VALUES (%d, %s);\n", name, n+1, dialectOf(engine).Literal(text))
		}

		db.tables = append(db.tables, typeTable{
			columnType: c,
			name:       name,
			engine:     engine,
			run:        run,
			stored:     map[string]storeResult{},
		})
	}
	db.Exec(t, setup)
	return db
}

// store writes a value, reads it back, and removes it.
func (table typeTable) store(t *testing.T, text string) storeResult {
	if known, found := table.stored[text]; found {
		return known
	}

	var result storeResult
	_, err := table.run(fmt.Sprintf("INSERT INTO %s VALUES (-1, %s)", table.name, dialectOf(table.engine).Literal(text)))
	switch {
	case err == nil:
		result = storeResult{printed: table.takeBack(), accepted: true}
	case !refusesValue(err):
		t.Fatalf("%s %s, storing %.40q: %v", table.engine, table.sql, text, err)
	}
	table.stored[text] = result
	return result
}

// takeBack prints and deletes the row that store wrote.
func (table typeTable) takeBack() string {
	printed := must(table.run(fmt.Sprintf("SELECT %s FROM %s WHERE id = -1", table.printExpression(), table.name)))
	must(table.run(fmt.Sprintf("DELETE FROM %s WHERE id = -1", table.name)))

	if table.startsWith("float", "real") {
		return strconv.FormatFloat(must(strconv.ParseFloat(printed, 32)), 'g', -1, 32)
	}
	return printed
}

func (table typeTable) printExpression() string {
	switch {
	case table.engine == schema.Postgres && table.group == binaryGroup:
		return "encode(c, 'escape')"
	case table.engine == schema.Postgres:
		return "c::text"
	case table.sql == "float":
		return "c + 0e0" // a float prints only six digits
	default:
		return "CONCAT(c)"
	}
}
