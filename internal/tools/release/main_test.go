package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

func readFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", program, err, output)
	}
	return string(output)
}

func TestArchiveRuns(t *testing.T) {
	folder := t.TempDir()
	t.Chdir("../../..")
	r := release{version: "9.8.7", folder: folder, platforms: []string{runtime.GOOS + "/" + runtime.GOARCH}}
	if err := r.write(); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)

	name := build{version: "9.8.7", goos: runtime.GOOS, goarch: runtime.GOARCH}.archiveName()
	wantSums := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(readFile(t, name))), name)
	if sums := readFile(t, "SHA256SUMS"); sums != wantSums {
		t.Errorf("SHA256SUMS has %q, want %q", sums, wantSums)
	}

	run(t, "tar", "xf", name)
	if said := run(t, "./driftcheck", "version"); said != "driftcheck 9.8.7\n" {
		t.Errorf("the program said %q", said)
	}
	for _, document := range []string{"README.md", "LICENSE", "docs/ci.md", "man/driftcheck-history-log.1.gz", "completions/driftcheck.zsh"} {
		if readFile(t, document) == "" {
			t.Errorf("%s is empty", document)
		}
	}
	if !strings.Contains(readFile(t, "THIRD_PARTY_LICENSES"), "==== github.com/spf13/cobra@") {
		t.Error("a module's licence is missing")
	}
	if runtime.GOOS == "linux" {
		checkStatic(t, "driftcheck")
	}
}

func checkStatic(t *testing.T, path string) {
	program, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer program.Close()

	if program.Section(".interp") != nil {
		t.Error("the program is not static")
	}
}

func TestArchiveNames(t *testing.T) {
	for goos, want := range map[string]string{
		"linux":   "driftcheck_1.2.3_linux_arm64.tar.gz",
		"windows": "driftcheck_1.2.3_windows_arm64.zip",
	} {
		b := build{version: "1.2.3", goos: goos, goarch: "arm64"}
		if got := b.archiveName(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestWindowsGetsAZip(t *testing.T) {
	var packed bytes.Buffer
	content := fstest.MapFS{"docs/ci.md": {Data: []byte("text")}}
	if err := (build{goos: "windows"}).format().write(&packed, content); err != nil {
		t.Fatal(err)
	}

	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	if err != nil {
		t.Fatal(err)
	}
	if text, err := fs.ReadFile(archive, "docs/ci.md"); err != nil || string(text) != "text" {
		t.Errorf("read %q: %v", text, err)
	}
}
