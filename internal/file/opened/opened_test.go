package opened

import (
	"os"
	"testing"
)

func TestAFileIsKnownUnderAnyName(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"watched.sql", "other.sql"} {
		if err := os.WriteFile(name, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Link("watched.sql", "link.sql"); err != nil {
		t.Fatal(err)
	}
	watch := Start("watched.sql")

	Note("other.sql")
	if name := watch.ReadAs(); name != "" {
		t.Errorf("it was read as %s", name)
	}
	Note("link.sql")
	watch.Stop()
	Note("watched.sql")
	if name := watch.ReadAs(); name != "link.sql" {
		t.Errorf("it was read as %q", name)
	}
}
