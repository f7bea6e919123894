package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/cases"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
)

func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			dbtest.Missing(t, program, "apt-get install git man-db rpm")
		}
	}
}

var firstExample = regexp.MustCompile("(?s)```console\n\\$ go run ./cmd/driftcheck (.*?)\n(.*?)```")

// checkFirstExample runs it in a folder that has the README and its files.
func checkFirstExample(t *testing.T, program, folder string) {
	t.Helper()
	example := firstExample.FindStringSubmatch(readFile(t, filepath.Join(folder, "README.md")))
	command := exec.Command(program, strings.Fields(example[1])...)
	command.Dir = folder
	output, _ := command.CombinedOutput()
	if string(output) != example[2] || command.ProcessState.ExitCode() != 1 {
		t.Errorf("%s ended with %s:\n%s", command, command.ProcessState, output)
	}
}

func TestPackagesInstall(t *testing.T) {
	need(t, "dpkg", "rpm", "man")
	t.Chdir(cases.Path())
	r := release{version: "9.8.7", folder: t.TempDir(), platforms: []string{"linux/" + runtime.GOARCH}, packages: []string{"deb", "rpm"}}
	if err := r.write(); err != nil {
		t.Fatal(err)
	}
	t.Chdir(r.folder)
	run(t, "sha256sum", "--check", "SHA256SUMS")
	b := build{version: r.version, goos: "linux", goarch: runtime.GOARCH}

	debRoot := t.TempDir()
	if err := os.MkdirAll(filepath.Join(debRoot, "var/lib/dpkg"), 0o755); err != nil {
		t.Fatal(err)
	}
	run(t, "dpkg", "--root="+debRoot, "--log=/dev/null", "--force-not-root,bad-path", "--path-include=*", "--install", b.packageName("deb"))
	checkInstalled(t, debRoot)

	rpmRoot := t.TempDir()
	run(t, "sh", "-c", `rpm2archive - < "$0" | tar xz -C "$1"`, b.packageName("rpm"), rpmRoot)
	checkInstalled(t, rpmRoot)
	if said := run(t, "rpm", "--dbpath", t.TempDir(), "-qp", "--qf", "%{NAME} %{VERSION}", b.packageName("rpm")); said != "driftcheck 9.8.7" {
		t.Errorf("rpm said %q", said)
	}
}

func checkInstalled(t *testing.T, root string) {
	t.Helper()
	share := filepath.Join(root, "usr/share")
	checkFirstExample(t, filepath.Join(root, "usr/bin/driftcheck"), filepath.Join(share, "driftcheck"))

	page := run(t, "man", "--warnings", "-M", filepath.Join(share, "man"), "driftcheck-verify")
	if !strings.Contains(page, "--max-rows-per-second") || strings.Contains(page, "warning:") {
		t.Errorf("the man page is:\n%s", page)
	}
	run(t, "bash", "-c", `. "$0" && complete -p driftcheck`, filepath.Join(share, "bash-completion/completions/driftcheck"))
}

// The module's address leads to a new repository with the working tree's files.
func TestGoInstallFromGit(t *testing.T) {
	const module = "github.com/driftcheck/driftcheck"
	need(t, "git")
	repository := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "config"))
	run(t, "git", "config", "--global", "url.file://"+repository+".insteadOf", "https://"+module)

	git := func(args ...string) {
		run(t, "git", append([]string{"-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	}
	git("init")
	git("--work-tree", cases.Path(), "add", "--all")
	git("commit", "--message", "Release")
	git("tag", "v0.9.8")

	// Its dependencies come from this machine's cache, and the made-up release stays out of that.
	cache := strings.TrimSpace(run(t, "go", "env", "GOMODCACHE"))
	usualProxy := strings.TrimSpace(run(t, "go", "env", "GOPROXY"))
	t.Setenv("GOPROXY", "file://"+filepath.ToSlash(cache)+"/cache/download,"+usualProxy)
	t.Setenv("GOMODCACHE", t.TempDir())
	t.Setenv("GOPRIVATE", module)
	t.Setenv("GONOPROXY", module)
	t.Setenv("GOSUMDB", "off")
	t.Setenv("GOFLAGS", "-modcacherw -trimpath")
	t.Setenv("CGO_ENABLED", "0")
	t.Setenv("GOBIN", t.TempDir())
	t.Chdir(t.TempDir())
	run(t, "go", "install", module+"/cmd/driftcheck@latest")

	program := filepath.Join(os.Getenv("GOBIN"), "driftcheck")
	checkFirstExample(t, program, cases.Path())
	if said := run(t, program, "version"); said != "driftcheck 0.9.8\n" {
		t.Errorf("the program said %q", said)
	}
}
