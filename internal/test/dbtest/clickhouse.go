package dbtest

import (
	"cmp"
	_ "embed"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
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
	_, nodeErr := exec.LookPath("node")
	_, moduleErr := os.Stat(filepath.Join(chdbModules, "chdb"))
	if nodeErr != nil || moduleErr != nil {
		Missing(t, "chdb", "npm install --prefix /opt/driftcheck/chdb chdb@3.4.0, or set DRIFTCHECK_TEST_CHDB")
	}

	db, err := startChdb()
	if err != nil {
		t.Fatal(err)
	}
	db.Name = newDatabaseName()
	db.Exec(t, "CREATE DATABASE "+db.Name)
	return db
}

func launchChdb() (ClickHouse, error) {
	folder, err := NewFolder("clickhouse")
	if err != nil {
		return ClickHouse{}, err
	}
	port, err := FreePort()
	if err != nil {
		return ClickHouse{}, err
	}

	serve := exec.Command("node", "-", folder, strconv.Itoa(port))
	serve.Dir = folder
	serve.Stdin = strings.NewReader(chdbWrapper)
	serve.Env = append(os.Environ(), "NODE_PATH="+chdbModules, "TZ=UTC")

	db := ClickHouse{host: loopback(port)}
	_, err = launch(serve, folder, db.Run)
	return db, err
}

// URL is the database as driftcheck takes it.
func (db ClickHouse) URL() string { return "clickhouse://" + db.host + "/" + db.Name }

// Run sends one statement, in which {db} stands for the database. Values come back unescaped, with tabs between them.
func (db ClickHouse) Run(statement string) (string, error) {
	body := strings.NewReader(strings.ReplaceAll(statement, "{db}", db.Name))
	response, err := http.Post("http://"+db.host, "text/plain", body)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()

	reply, err := io.ReadAll(response.Body)
	if err != nil {
		return "", err
	}
	if response.StatusCode != http.StatusOK {
		return "", errors.New(string(reply))
	}
	return strings.TrimSuffix(string(reply), "\n"), nil
}

// Exec runs statements that must succeed, each ending a line with a semicolon, and returns the last result.
func (db ClickHouse) Exec(t testing.TB, script string) string {
	t.Helper()
	var last string
	for statement := range strings.SplitSeq(strings.TrimSpace(script), ";\n") {
		result, err := db.Run(statement)
		if err != nil {
			t.Fatalf("%v\nin: %.2000s", err, statement)
		}
		last = result
	}
	return last
}
