package main

import (
	"slices"
	"strings"
	"testing"
)

const sampleHelp = `Keep it.
.mylogin.cnf is read.

Usage:
  driftcheck history [command]

Available Commands:
  help        Help about any command
  log         Show what changed

The pipeline:
  -p, --pipeline kind   its kind. The kinds are
                        a, b
      --set KEY=VALUE   a setting

Use "driftcheck history [command] --help" for more information about a command.
`

func TestHelpBecomesAPage(t *testing.T) {
	p := readHelp([]string{"history"}, "Keep a history", sampleHelp)
	if got := p.commands(); !slices.Equal(got, []entry{{term: "log", text: "Show what changed"}}) {
		t.Errorf("the commands are %q", got)
	}

	var text strings.Builder
	p.write(&text, "1.2.3")
	for _, want := range []string{
		`driftcheck-history \- \&Keep a history`,
		`\&.mylogin.cnf is read.`,
		`.SH "THE PIPELINE"`,
		`\&its kind. The kinds are a, b`,
		`\fB\&\-\-set KEY=VALUE\fR`,
		`.BR driftcheck-history-log (1),`,
	} {
		if !strings.Contains(text.String(), "\n"+want+"\n") {
			t.Errorf("the page lacks the line %s:\n%s", want, &text)
		}
	}
}
