package main

import (
	"go/scanner"
	"go/token"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/driftcheck/driftcheck"

func TestDataFlowsOneWay(t *testing.T) {
	const connections = `/introspect|^net(/http)?$|^database/sql$|pgx|go-sql-driver|godror|go-ora`
	const ownImports = `{{if and .Module .Module.Main}}{{join .Imports "\n"}}{{end}}`
	for name, barred := range map[string]string{
		"schema": connections + `|driftcheck/(diff|report)`, "diff": connections + `|driftcheck/report`,
		"report": connections, "introspect": `driftcheck/(diff|report)`,
	} {
		listed, err := exec.Command("go", "list", "-deps", "-f", ownImports, module+"/"+name).Output()
		if err != nil {
			t.Fatal(err)
		}
		if found := regexp.MustCompile("(?m)"+barred).FindAllString(string(listed), -1); found != nil {
			t.Errorf("%s depends on %q", name, found)
		}
	}
}

// Rules and formats ask about traits. Only the help that they give may name an engine or a product.
func TestRulesNameNoProduct(t *testing.T) {
	names := regexp.MustCompile(`(?i)oracle|mysql|mariadb|postgres|clickhouse|bytehouse|starrocks|doris|iceberg|paimon|goldengate|debezium|flink|datasail`)
	forbidInRules(t, func(word string) bool { return !strings.Contains(word, " ") && names.MatchString(word) })
}

// Statements and conditions come from a dialect, which knows how its engine quotes and what it refuses.
func TestRulesWriteNoSQL(t *testing.T) {
	forbidInRules(t, regexp.MustCompile(`^"(ALTER TABLE |CREATE TABLE |DROP TABLE |SELECT |NOT \(| IS (NOT )?NULL")`).MatchString)
}

// forbidInRules fails for each barred Go token in diff and report.
func forbidInRules(t *testing.T, barred func(word string) bool) {
	t.Helper()
	rules, _ := filepath.Glob("../../diff/*.go")
	formats, _ := filepath.Glob("../../report/*.go")
	for _, path := range append(rules, formats...) {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		text := readFile(t, path)
		var words scanner.Scanner
		words.Init(token.NewFileSet().AddFile(path, -1, len(text)), []byte(text), nil, 0)
		for _, kind, word := words.Scan(); kind != token.EOF; _, kind, word = words.Scan() {
			if barred(word) {
				t.Errorf("%s has %s", path, word)
			}
		}
	}
}
