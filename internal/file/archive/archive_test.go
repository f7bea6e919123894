package archive

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"
	"testing"
	"testing/fstest"
)

const script = "CREATE TABLE t (id int);\n"

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := io.WriteString(writer, text); err != nil {
		t.Fatal(err)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func read(name, content string) (string, error) {
	text, err := io.ReadAll(NewReader(name, strings.NewReader(content)))
	return string(text), err
}

func TestTextAndGzipAreRead(t *testing.T) {
	for name, content := range map[string]string{
		"plain":       script,
		"gzip":        gzipped(t, script),
		"twice":       gzipped(t, gzipped(t, script)),
		"two members": gzipped(t, script[:9]) + gzipped(t, script[9:]),
	} {
		text, err := read(name, content)
		if err != nil || text != script {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
	}
}

func TestGzipThatIsCutAnywhereIsAnError(t *testing.T) {
	packed := gzipped(t, script)
	for length := len(gzipMagic); length < len(packed); length++ {
		_, err := read("a.gz", packed[:length])
		if err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%d of %d bytes: got %v", length, len(packed), err)
		}
	}
}

func TestRefusalsSayWhatToDo(t *testing.T) {
	tar := func(first string) string { return first + strings.Repeat("\x00", 257-len(first)) + "ustar\x0000" }
	damaged := []byte(gzipped(t, script))
	damaged[len(damaged)-5]++

	for _, c := range []struct{ name, content, want string }{
		{"a.sql.bz2", "BZh91AY", "compressed with bzip2; unpack it with: bzip2 -dc a.sql.bz2 > a.sql"},
		{"a b.sql.zst", "\x28\xb5\x2f\xfd", "zstd -dc 'a b.sql.zst' > 'a b.sql'"},
		{"misnamed.sql", "\xfd7zXZ\x00", "xz -dc misnamed.sql > misnamed.sql.sql"},
		{"a.zip", "PK\x03\x04", "unzip a.zip"},
		{"a.tgz", gzipped(t, tar("a.sql")), "a tar archive; unpack it with: tar -xf a.tgz"},
		{"a.tar", tar("toc.dat"), "tar format; convert it with: pg_restore --schema-only -f a.tar.sql a.tar"},
		{"a.dump", "PGDMP\x01", "custom format; convert it with: pg_restore --schema-only -f a.dump.sql a.dump"},
		{"a.gz", gzipped(t, "PGDMP\x01"), "gzip -dc a.gz | pg_restore --schema-only -f a.gz.sql"},
		{"a.dmp", "\x01\x00\"SYS\".\"SYS_EXPORT_SCHEMA_01\"", "impdp"},
		{"a.dmp", "\x03\x03iEXPORT:V11.02.00", "imp file=a.dmp"},
		{"a.gz", string(damaged), "damaged"},
		{"a.gz", gzipped(t, gzipped(t, gzipped(t, gzipped(t, script)))), "more than 3 times"},
	} {
		_, err := read(c.name, c.content)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: want %q, got %v", c.name, c.want, err)
		}
	}
}

func TestCheckFolder(t *testing.T) {
	files := fstest.MapFS{"dump/toc.dat": {}, "scripts/1.sql": {}}
	if err := CheckFolder(files, "scripts"); err != nil {
		t.Error(err)
	}
	err := CheckFolder(files, "dump/")
	if err == nil || !strings.HasSuffix(err.Error(), "pg_restore --schema-only -f dump.sql dump") {
		t.Errorf("got %v", err)
	}
}
