package layout_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/cases"
)

const module = "github.com/driftcheck/driftcheck"

func TestImportsRunOneWay(t *testing.T) {
	const connections = `/introspect|^net(/http)?$|^database/sql$|pgx|go-sql-driver|godror|go-ora`
	barredIn := map[string]string{
		"schema":                connections + `|driftcheck/(diff|report)`,
		"introspect":            `driftcheck/(diff|report)`,
		"diff":                  connections + `|driftcheck/report`,
		"report":                connections,
		"diff/internal/finding": `diff/internal/(match|fix|rule|plan)`,
		"diff/internal/match":   `diff/internal/(fix|rule|plan)`,
		"diff/internal/fix":     `diff/internal/(rule|plan)`,
		"diff/internal/rule":    `diff/internal/plan`,
		"internal/ddl":          `internal/(dialect|pipeline)`,
		"internal/dialect":      `internal/(dialect/|pipeline)`,
		"internal/pipeline":     `internal/(dialect|pipeline)/`,
	}
	const ownImports = `{{if and .Module .Module.Main}}{{join .Imports "\n"}}{{end}}`
	for name, barred := range barredIn {
		listed, err := exec.Command("go", "list", "-deps", "-f", ownImports, module+"/"+name).Output()
		if err != nil || len(listed) == 0 {
			t.Fatalf("listing the imports of %s: %v", name, err)
		}
		if found := regexp.MustCompile("(?m)"+barred).FindAllString(string(listed), -1); found != nil {
			t.Errorf("%s depends on %q", name, found)
		}
	}
}

var (
	productName = regexp.MustCompile(`(?i)oracle|mysql|mariadb|postgres|clickhouse|bytehouse|starrocks|doris|iceberg|paimon|` +
		`goldengate|debezium|flink|datasail|awsdms|aws-dms`)
	// productWord is what belongs to one product without naming it.
	productWord = regexp.MustCompile(`(?i:TRANDATA|binlog|wal_level|KEYCOLS)|nextval|SYS_|TOAST|AUTO_INCREMENT|\bOGG-|\bORA-`)
	// sqlText starts a statement or makes a condition.
	sqlText = regexp.MustCompile(`^.(ALTER|CREATE|DROP|SELECT|INSERT|UPDATE|DELETE|TRUNCATE|RENAME|GRANT|COMMENT|ADD|MODIFY) |` +
		` IS (NOT )?NULL.$|^.NOT \(|^. (AND|OR) .$`)
)

func TestPatternsCatchWhatTheyAreFor(t *testing.T) {
	for _, text := range []string{`"ADD SCHEMATRANDATA "`, `"SYS_"`, `"nextval"`, `"about 2 KB (TOAST)"`} {
		if !productWord.MatchString(text) {
			t.Errorf("%s passes as neutral", text)
		}
	}
	for _, text := range []string{`"ALTER TABLE %s"`, "`DROP INDEX `", `"%s IS NOT NULL"`, `" OR "`} {
		if !sqlText.MatchString(text) {
			t.Errorf("%s passes as prose", text)
		}
	}
}

// The neutral packages ask about traits. Only comments and the rules' own help may name an engine or a product.
func TestNeutralPackagesNameNoProduct(t *testing.T) {
	for _, word := range wordsIn(t, "diff", "report", "internal/value", "internal/ddl") {
		// The request for a new table, and the transcripts, are in a product's own form.
		isAboutProduct := strings.Contains(word.place, "proposal") || strings.Contains(word.place, "checkpoint.go")
		listsSuffixes := strings.Contains(word.place, "migration/file.go")
		if !isAboutProduct && !listsSuffixes && productName.MatchString(word.text) {
			t.Errorf("%s has %s", word.place, word.text)
		}
	}
	for _, word := range wordsIn(t, "diff", "report") {
		if productWord.MatchString(word.text) {
			t.Errorf("%s has %s", word.place, word.text)
		}
	}
}

// Statements and conditions come from a dialect, which knows how its engine quotes and what it refuses.
func TestOnlyDialectsWriteSQL(t *testing.T) {
	for _, word := range wordsIn(t, "diff", "report") {
		// A request is turned into the DDL that its user would have written.
		if !strings.Contains(word.place, "proposal") && sqlText.MatchString(word.text) {
			t.Errorf("%s has %s", word.place, word.text)
		}
	}
}

// word is an identifier or a string literal.
type word struct{ place, text string }

var helpFields = []string{"Summary", "Default", "Problem", "Cure", "Errors"}

// wordsIn returns the words of the code below some folders, without tests, imports and the rules' help.
func wordsIn(t *testing.T, folders ...string) []word {
	t.Helper()
	var words []word
	visit := func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			words = append(words, wordsOfFile(t, path)...)
		}
		return err
	}
	for _, folder := range folders {
		if err := filepath.WalkDir(cases.Path(folder), visit); err != nil {
			t.Fatal(err)
		}
	}
	if len(words) == 0 {
		t.Fatalf("no code in %q", folders)
	}
	return words
}

func wordsOfFile(t *testing.T, path string) []word {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	place := func(node ast.Node) string {
		return strings.TrimPrefix(files.Position(node.Pos()).String(), cases.Path())
	}

	var words []word
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ImportSpec:
			return false
		case *ast.KeyValueExpr:
			key, isName := node.Key.(*ast.Ident)
			return file.Name.Name != "rule" || !isName || !slices.Contains(helpFields, key.Name)
		case *ast.Ident:
			words = append(words, word{place(node), node.Name})
		case *ast.BasicLit:
			words = append(words, word{place(node), node.Value})
		}
		return true
	})
	return words
}

func TestArchitectureListsEveryPackage(t *testing.T) {
	page, err := os.ReadFile(cases.Path("docs", "architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	listed, err := exec.Command("go", "list", module+"/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path := range strings.FieldsSeq(string(listed)) {
		name := strings.TrimPrefix(path, module+"/")
		if !strings.Contains(string(page), "`"+name+"`") {
			t.Errorf("docs/architecture.md does not list %s", name)
		}
	}
}
