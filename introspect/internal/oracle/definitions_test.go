package oracle

import (
	"fmt"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

func TestDefinitionsAreRead(t *testing.T) {
	s := newStandIn(t, newestRelease, "READER")
	s.database.Exec(t, `SET search_path = dictionary;
		INSERT INTO views (owner, view_name, text) VALUES ('SHOP', 'LATE', 'SELECT 1 FROM dual');
		INSERT INTO sequences VALUES ('SHOP', 'TICKET', 5, 1, 1, 999, 20, 'Y', 'N');
		INSERT INTO source VALUES ('SHOP', 'TIDY', 'PROCEDURE', 2, 'BEGIN NULL; END;'), ('SHOP', 'TIDY', 'PROCEDURE', 1, 'PROCEDURE tidy AS ');
		INSERT INTO synonyms VALUES ('SHOP', 'OVERDUE', 'SHOP', 'LATE', NULL);
		INSERT INTO tab_privs VALUES ('CLERK', 'SHOP', 'LATE', 'SELECT', 'NO');`)

	catalog, err := s.tryRead(t, live.Request{Exact: true, Progress: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	read := fmt.Sprintf("%+v", catalog.Definitions.List)
	for _, want := range []string{
		"SELECT 1 FROM dual", `Grantee:"CLERK" Right:SELECT`, "Value:999", "CREATE PROCEDURE tidy AS BEGIN NULL; END;", "FOR SHOP.LATE",
	} {
		if !strings.Contains(read, want) {
			t.Errorf("%s is not in %s", want, read)
		}
	}
	if plain := s.read(t); plain.Definitions != nil && len(plain.Definitions.List) > 0 {
		t.Errorf("a comparison that is not exact has read %+v", plain.Definitions.List)
	}
}
