package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func writing(text string, failure error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, failure)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	got, err := os.ReadFile(path)
	if err != nil || string(got) != want {
		t.Errorf("%s holds %.20q, %v; want %q", path, got, err, want)
	}
}

func TestAFailureLeavesTheOldFileAndNoOther(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "report")
	if err := Write(path, writing("old", nil)); err != nil {
		t.Fatal(err)
	}

	failure := errors.New("no more rows")
	if err := Write(path, writing(strings.Repeat("new", 10_000), failure)); !errors.Is(err, failure) {
		t.Errorf("the error is %v", err)
	}
	wantContent(t, path, "old")
	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestAnErrorNamesOnlyTheFileThatWasAskedFor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "absent", "report")
	err := Write(path, writing("new", nil))
	if !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "cannot write "+path) || strings.Contains(err.Error(), ".tmp") {
		t.Errorf("the error is %v", err)
	}
}

func TestALinkAndTheModeStay(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes, and links need a privilege")
	}
	folder := t.TempDir()
	file := filepath.Join(folder, "file")
	link := filepath.Join(folder, "link")
	if err := errors.Join(os.WriteFile(file, nil, 0o600), os.Symlink(file, link)); err != nil {
		t.Fatal(err)
	}

	if err := Write(link, writing("new", nil)); err != nil {
		t.Fatal(err)
	}
	wantContent(t, file, "new")
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
}
