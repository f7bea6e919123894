package main

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/cases"
)

var update = flag.Bool("update", false, "rewrite the output that the README and docs show")

const consoleFence = "```console\n"

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	// ownCommand finds the arguments of driftcheck in a line of a shell, of a CI job's YAML, or of a Jenkinsfile.
	ownCommand = regexp.MustCompile(`^(?:\$ |\s*- (?:run: )?|\s*sh "|.* && )?(?:driftcheck|go run \./cmd/driftcheck) (.*?)(?:\s+#.*|")?$`)
	shownFile  = regexp.MustCompile("(?s)^```toml\n# (\\S+\\.toml)\n(.*)```$")
	pageLink   = regexp.MustCompile(`\]\(([^)#:]+)(?:#[^)]*)?\)`)
)

func pages(t *testing.T) []string {
	docs, err := filepath.Glob(cases.Path("docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	return append(docs, cases.Path("README.md"))
}

// agrees holds a page to what it should say, or with -update rewrites it.
func agrees(t *testing.T, page, want string) {
	t.Helper()
	if *update {
		writeFile(t, page, want)
		return
	}
	if readFile(t, page) != want {
		t.Errorf("%s is out of date; run go test ./cmd/driftcheck -run Docs -update", filepath.Base(page))
	}
}

// TestDocsCommands runs each page's commands in order, in a folder with a copy of the fixtures.
func TestDocsCommands(t *testing.T) {
	t.Setenv("COLUMNS", "")
	for _, page := range pages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := os.CopyFS("fixtures", os.DirFS(cases.Path("fixtures"))); err != nil {
				t.Fatal(err)
			}

			want := fencedBlock.ReplaceAllStringFunc(readFile(t, page), func(block string) string { return runBlock(t, block) })
			agrees(t, page, want)
		})
	}
}

// runBlock returns a fenced block as it should read: a console block shows the output of its commands.
// A TOML block that starts with its name is written to that file.
func runBlock(t *testing.T, block string) string {
	if file := shownFile.FindStringSubmatch(block); file != nil {
		writeFile(t, file[1], file[2])
	}

	isConsole := strings.HasPrefix(block, consoleFence)
	var transcript strings.Builder
	for line := range strings.SplitSeq(block, "\n") {
		command := ownCommand.FindStringSubmatch(line)
		hasPrompt := strings.HasPrefix(line, "$ ")
		if command == nil || hasPrompt != isConsole {
			continue
		}

		args := cases.Words(command[1])
		if strings.Contains(line, "://") || strings.Contains(line, "$SOURCE") {
			args = append(args, "--help") // it needs a server, so it is only parsed
		}
		code, stdout, stderr := driftcheck(args...)
		if code == exitUnchecked {
			t.Errorf("%s\n%s", line, stderr)
		}
		transcript.WriteString(line + "\n" + stdout + stderr)
	}

	if !isConsole {
		return block
	}
	return consoleFence + transcript.String() + "```"
}

func TestDocsRules(t *testing.T) {
	page := cases.Path("docs", "rules.md")
	introduction, _, _ := strings.Cut(readFile(t, page), "\n## unreadable")
	_, generated, _ := driftcheck("rules", "--format", "markdown")
	agrees(t, page, introduction+generated)
}

func TestDocsLinks(t *testing.T) {
	readme := readFile(t, cases.Path("README.md"))
	for _, page := range pages(t) {
		name := filepath.Base(page)
		if name != "README.md" && !strings.Contains(readme, "(docs/"+name+")") {
			t.Errorf("the README does not list %s", name)
		}

		for _, link := range pageLink.FindAllStringSubmatch(readFile(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}
