package main

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

func TestArchiveRuns(t *testing.T) {
	folder, platform := t.TempDir(), runtime.GOOS+"/"+runtime.GOARCH
	t.Chdir("../../..")
	if err := release("9.8.7", folder, []string{platform}); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	archives, _ := filepath.Glob("driftcheck_9.8.7_*")
	archive, _ := os.ReadFile(archives[0])
	if sums, _ := os.ReadFile("SHA256SUMS"); string(sums) != fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), archives[0]) {
		t.Errorf("SHA256SUMS has %s", sums)
	}
	if output, err := exec.Command("tar", "xf", archives[0]).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if output, err := exec.Command("./driftcheck", "version").Output(); string(output) != "driftcheck 9.8.7\n" {
		t.Errorf("the program said %q: %v", output, err)
	}
	if terms, err := os.ReadFile("THIRD_PARTY_LICENSES"); !bytes.Contains(terms, []byte("==== github.com/spf13/cobra@")) {
		t.Errorf("a module's licence is missing: %v", err)
	}
	if program, err := elf.Open("driftcheck"); err == nil && program.Section(".interp") != nil {
		t.Error("the program is not static")
	}
}
