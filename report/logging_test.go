package report

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestLoggingSQL(t *testing.T) {
	cat := loadCatalog(t, "oracle", "CREATE TABLE hr.t (id NUMBER); ALTER TABLE hr.t ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS;")
	cat.Logging.Schemas = []schema.SchemaLogging{{Schema: "HR", Supplemental: schema.Supplemental{All: schema.On}}, {Schema: "UNLOGGED"}}

	var text strings.Builder
	if err := WriteLoggingSQL(&text, cat); err != nil {
		t.Fatal(err)
	}
	expectInOrder(t, text.String(), "-- In GGSCI:\n--   ADD SCHEMATRANDATA ", " ALLCOLS\nALTER TABLE ", "SUPPLEMENTAL LOG DATA (ALL) COLUMNS;")
	if strings.Contains(text.String(), "UNLOGGED") {
		t.Errorf("a schema without logging is in:\n%s", &text)
	}
}
