package main

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the output that the README and docs show")

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
	ownCommand  = regexp.MustCompile(`^(?:\$ |\s*- (?:run: )?|\s*sh "|.* && )?(?:driftcheck|go run \./cmd/driftcheck) (.*?)(?:\s+#.*|")?$`)
	shownFile   = regexp.MustCompile("(?s)^```toml\n# (\\S+\\.toml)\n(.*)```$")
	pageLink    = regexp.MustCompile(`\]\(([^)#:]+)(?:#[^)]*)?\)`)
)

func pages(t *testing.T) []string {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	found, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	return append(found, filepath.Join(root, "README.md"))
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// agrees holds a page to what it should say, or with -update rewrites it.
func agrees(t *testing.T, page, want string) {
	t.Helper()
	if *update {
		writeFile(t, page, want)
	} else if readFile(t, page) != want {
		t.Errorf("%s is out of date; run go test ./cmd/driftcheck -run Docs -update", filepath.Base(page))
	}
}

// TestDocsCommands runs each page's commands in order, in a folder with a copy of the fixtures.
// A TOML block that starts with its name is written there. A console block also shows their output. Commands with a URL need a server, and are only parsed.
func TestDocsCommands(t *testing.T) {
	t.Setenv("COLUMNS", "")
	fixtures, err := filepath.Abs("../../fixtures")
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := os.CopyFS("fixtures", os.DirFS(fixtures)); err != nil {
				t.Fatal(err)
			}
			agrees(t, page, fencedBlock.ReplaceAllStringFunc(readFile(t, page), func(block string) string {
				if file := shownFile.FindStringSubmatch(block); file != nil {
					writeFile(t, file[1], file[2])
				}
				if shown := runBlock(t, block); strings.HasPrefix(block, "```console") {
					return "```console\n" + shown + "```"
				}
				return block
			}))
		})
	}
}

func runBlock(t *testing.T, block string) (shown string) {
	for line := range strings.SplitSeq(block, "\n") {
		command := ownCommand.FindStringSubmatch(line)
		if command == nil || strings.HasPrefix(block, "```console") != strings.HasPrefix(line, "$ ") {
			continue
		}
		args := shellWords(command[1])
		if strings.Contains(line, "://") {
			args = append(args, "--help")
		}
		code, stdout, stderr := driftcheck(args...)
		if shown += line + "\n" + stdout + stderr; code == exitUnchecked {
			t.Errorf("%s\n%s", line, stderr)
		}
	}
	return shown
}

func TestDocsRules(t *testing.T) {
	const page = "../../docs/rules.md"
	introduction, _, _ := strings.Cut(readFile(t, page), "\n## unreadable")
	_, generated, _ := driftcheck("rules", "--format", "markdown")
	agrees(t, page, introduction+generated)
}

func TestDocsLinks(t *testing.T) {
	readme := readFile(t, "../../README.md")
	for _, page := range pages(t) {
		if name := filepath.Base(page); name != "README.md" && !strings.Contains(readme, "(docs/"+name+")") {
			t.Errorf("the README does not list %s", name)
		}
		for _, link := range pageLink.FindAllStringSubmatch(readFile(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", filepath.Base(page), err)
			}
		}
	}
}
