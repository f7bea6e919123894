package ground

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

// lake is a database in a warehouse on disk, with the engine that driftcheck writes its SQL for.
type lake struct {
	java     *Java
	database string
}

// lakeTurn keeps a script's statements together, since an engine has one current database.
var lakeTurn sync.Mutex

func newLake(t testing.TB, engine schema.Engine, database string) lake {
	helper := Paimon
	if engine == schema.Iceberg {
		helper = Iceberg
	}
	l := lake{java: helper.Start(t), database: database}
	l.java.Must(t, "sql", "CREATE DATABASE "+database)
	return l
}

func (l lake) warehouse() string { return filepath.Join(l.java.Folder, "warehouse") }

var (
	statementEnd = regexp.MustCompile(`;\s*(\n|$)`)
	commentLine  = regexp.MustCompile(`(?m)^--.*$`)
)

func (l lake) run(script string) error {
	lakeTurn.Lock()
	defer lakeTurn.Unlock()
	for _, statement := range statementEnd.Split("USE "+l.database+";\n"+commentLine.ReplaceAllString(script, ""), -1) {
		if strings.TrimSpace(statement) == "" {
			continue
		}
		if _, err := l.java.Ask("sql", statement); err != nil {
			return fmt.Errorf("%s: %w", strings.TrimSpace(statement), err)
		}
	}
	return nil
}

// rows returns nothing for a table that is not there, or that its own library cannot read.
func (l lake) rows(t testing.TB, table string) []row {
	text, err := l.java.Ask("rows", l.database, table)
	if err != nil {
		if table != markerTable {
			t.Logf("cannot read %s: %.300s", table, err)
		}
		return nil
	}
	var objects []map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &objects); err != nil {
		t.Fatal(err)
	}
	var rows []row
	for _, object := range objects {
		rows = append(rows, rowOf(object))
	}
	return rows
}

func rowOf(object map[string]json.RawMessage) row {
	values := row{}
	for name, raw := range object {
		text := string(raw)
		if text == "null" {
			continue
		}
		_ = json.Unmarshal(raw, &text) // what is no string stays as it is written
		values[strings.ToLower(name)] = text
	}
	return values
}

// serialized is what the StarRocks or Doris sink would load. No engine stands behind it,
// so it shows only what the sink itself does to a value.
type serialized struct {
	folder   string
	database string
}

func (serialized) run(string) error { return nil }

// rows replays the loads as a table whose key is id would.
func (s serialized) rows(t testing.TB, table string) []row {
	text, _ := os.ReadFile(filepath.Join(s.folder, s.database+"."+table)) // nothing may have been loaded
	byID := map[string]row{}
	for line := range strings.Lines(string(text)) {
		var object map[string]json.RawMessage
		if err := json.Unmarshal([]byte(line), &object); err != nil {
			t.Fatal(err)
		}
		loaded := rowOf(object)
		byID[loaded["id"]] = loaded
		if loaded["__op"] == "1" || loaded["__doris_delete_sign__"] == "1" {
			delete(byID, loaded["id"])
		}
	}
	return slices.Collect(maps.Values(byID))
}
