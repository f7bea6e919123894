package main

import (
	"strings"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/job"
	"github.com/driftcheck/driftcheck/internal/text/shell"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// shownName is a side as it was typed, but a URL without its password.
func shownName(argument string, catalog *schema.Catalog) string {
	if strings.Contains(argument, "://") {
		return catalog.Name
	}
	return argument
}

// verifyCommandFor checks the rows of this run's sides. It has a place for the URL of one that is only a file.
func (a *app) verifyCommandFor(flags job.Flags, sides config.Sides) string {
	liveName := func(argument, placeholder string) string {
		side, err := a.config.Source(argument)
		switch {
		case err != nil || !side.IsLive():
			return placeholder
		case strings.Contains(argument, "://"):
			return side.Label()
		}
		return argument
	}
	// These are about files.
	flags.SourceCharset = ""
	flags.TargetCharset = ""
	flags.SourceEncoding = ""
	flags.TargetEncoding = ""
	return a.commandAgain("verify", flags, liveName(sides.Source, "SOURCE_URL"), liveName(sides.Target, "TARGET_URL"))
}

// commandAgain writes a command with this run's scope and pipeline.
func (a *app) commandAgain(command string, flags job.Flags, source, target string) string {
	words := []string{"driftcheck", command, source, target}
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, flag, value)
			}
		}
	}

	add("--config", a.configPath)
	add("--encoding", a.encoding)
	add("--exclude", flags.Settings.Exclude...)
	add("--group", flags.Settings.Groups...)
	for _, input := range flags.Settings.Pipeline {
		if config.IsPipelineURL(input) {
			input = introspect.Source{Location: input}.Label()
		}
		add("--pipeline", input)
	}
	add("--schema", flags.Settings.Schemas...)
	add("--set", job.WithoutPasswords(flags.Set)...)
	add("--source-charset", flags.SourceCharset)
	add("--source-encoding", flags.SourceEncoding)
	add("--table", flags.Settings.Tables...)
	add("--tables-from", flags.Settings.TablesFrom...)
	add("--target-charset", flags.TargetCharset)
	add("--target-encoding", flags.TargetEncoding)
	return shell.Join(words...)
}
