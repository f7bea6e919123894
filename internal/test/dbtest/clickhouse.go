package dbtest

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

//go:embed chdb.js
var chdbWrapper string

// ClickHouse is a database of a real ClickHouse engine: npm's chdb behind an HTTP wrapper.
// It knows one cluster, "one", and cannot run ON CLUSTER, which needs a Keeper.
type ClickHouse struct {
	Name string
	host string
}

var (
	chdbModules = filepath.Join(cmp.Or(os.Getenv("DRIFTCHECK_TEST_CHDB"), "/opt/driftcheck/chdb"), "node_modules")
	startChdb   = sync.OnceValues(launchChdb)
)

// NewClickHouse makes an empty database, starting the package's engine on first use.
func NewClickHouse(t testing.TB) ClickHouse {
	t.Helper()
	_, noNode := exec.LookPath("node")
	if _, noModule := os.Stat(filepath.Join(chdbModules, "chdb")); noNode != nil || noModule != nil {
		Missing(t, "chdb", "npm install --prefix /opt/driftcheck/chdb chdb@3.4.0, or set DRIFTCHECK_TEST_CHDB")
	}
	db, err := startChdb()
	if err != nil {
		t.Fatal(err)
	}
	db.Name = fmt.Sprint("db", databases.Add(1))
	db.Exec(t, "CREATE DATABASE "+db.Name)
	return db
}

func launchChdb() (db ClickHouse, err error) {
	folder, err := os.MkdirTemp("", "driftcheck-clickhouse")
	if err != nil {
		return db, err
	}
	AtExit(func() { os.RemoveAll(folder) })
	port, err := freePort()
	if err != nil {
		return db, err
	}
	db.host = fmt.Sprint("127.0.0.1:", port)
	serve := exec.Command("node", "-", folder, fmt.Sprint(port))
	serve.Dir, serve.Stdin, serve.Env = folder, strings.NewReader(chdbWrapper), append(os.Environ(), "NODE_PATH="+chdbModules, "TZ=UTC")
	return db, launch(serve, filepath.Join(folder, "log"), func() error {
		_, err := db.Run("SELECT 1")
		return err
	})
}

// URL is the database as driftcheck takes it.
func (db ClickHouse) URL() string { return "clickhouse://" + db.host + "/" + db.Name }

// Run sends one statement, in which {db} stands for the database. Values come back unescaped, with tabs between them.
func (db ClickHouse) Run(statement string) (string, error) {
	response, err := http.Post("http://"+db.host, "text/plain", strings.NewReader(strings.ReplaceAll(statement, "{db}", db.Name)))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return "", errors.New(string(reply))
	}
	return strings.TrimSuffix(string(reply), "\n"), err
}

// Exec runs statements that must succeed, each ending a line with a semicolon, and returns the last result.
func (db ClickHouse) Exec(t testing.TB, script string) (result string) {
	t.Helper()
	for statement := range strings.SplitSeq(strings.TrimSpace(script), ";\n") {
		var err error
		if result, err = db.Run(statement); err != nil {
			t.Fatalf("%v\nin: %.2000s", err, statement)
		}
	}
	return result
}
