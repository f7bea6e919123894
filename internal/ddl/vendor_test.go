package ddl_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/dialect/all"
)

// What is one engine's belongs in its dialect. Comments count too, since they would explain such code.
func TestCodeNamesNoVendor(t *testing.T) {
	names := append(all.Names(), `sql\*?plus`, `\bpsql`, "postgis", "pg_", "dbms_", "spark", "flink")
	vendor := regexp.MustCompile("(?i)" + strings.Join(names, "|"))

	files, err := filepath.Glob("*.go")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no source: %v", err)
	}
	for _, file := range files {
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if name := vendor.Find(source); name != nil {
			t.Errorf("%s names %s", file, name)
		}
	}
}
