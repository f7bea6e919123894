package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/text/secret"
)

// A password that is typed in the wrong place is refused by checkPlaces, before any code can repeat it.
// The errors of parsing come earlier still, so this file also words those that would quote one.

// sourcesAnnotation holds how many of a command's first arguments are sources, and so may be URLs.
const sourcesAnnotation = "sources"

// pipelinesAnnotation is set for a command whose arguments may be the URLs of a pipeline.
const pipelinesAnnotation = "pipelines"

func takesSources(count int) map[string]string {
	return map[string]string{sourcesAnnotation: strconv.Itoa(count)}
}

var (
	// databaseFlags take a URL.
	databaseFlags = []string{"source", "target", "probe-on"}
	// writtenFlags name what may not exist yet.
	writtenFlags = []string{"output", "dir", "baseline"}
	commandWord  = regexp.MustCompile(`^[a-z]+$`)
	// attachedToP is how mysql takes a password. Here -p is --pipeline.
	attachedToP = regexp.MustCompile(`(?s)^-[qv]*p(.+)`)
)

// checkPlaces refuses a connection string where no database is taken. Typed are the words of the command line.
func checkPlaces(command *cobra.Command, args, typed []string) error {
	if command.Name() == cobra.ShellCompRequestCmd {
		return nil
	}
	if slices.ContainsFunc(typed, isPasswordOption) {
		return errors.New("-p is --pipeline, and its value is neither a kind nor a file " + secret.NotShown +
			"; put a password in the URL, or type it at the prompt")
	}
	if isCutAtBlank(typed) {
		return errors.New("two arguments look like one connection string with a blank in it " + secret.NotShown +
			"; write it as engine://user@host/database, in quotes")
	}

	sources, _ := strconv.Atoi(command.Annotations[sourcesAnnotation]) // most commands take none
	for i, arg := range args {
		isPipeline := command.Annotations[pipelinesAnnotation] != "" && config.IsPipelineURL(arg)
		if i >= sources && config.IsConnectionString(arg) && !isPipeline {
			return secret.Misplaced(fmt.Sprintf("argument %d of %s", i+1, commandName(command)))
		}
	}

	var err error
	command.Flags().Visit(func(flag *pflag.Flag) {
		isMisplaced := func(value string) bool { return isMisplacedIn(flag.Name, value) }
		if slices.ContainsFunc(valuesOf(flag), isMisplaced) {
			err = secret.Misplaced("--" + flag.Name)
		}
	})
	return err
}

func isPasswordOption(word string) bool {
	match := attachedToP.FindStringSubmatch(word)
	if match == nil {
		return false
	}
	value := strings.TrimPrefix(match[1], "=")
	return !slices.Contains(diff.PipelineKinds(), strings.ToLower(value)) && !exists(value)
}

// isCutAtBlank finds a password with blanks that was typed with no quotes around it.
func isCutAtBlank(typed []string) bool {
	start := ""
	for _, word := range typed {
		_, path := config.SplitEngine(word)
		folder, _, _ := strings.Cut(word, "@")
		switch {
		case exists(word) || exists(path) || exists(folder) || strings.HasPrefix(word, "-"):
			start = ""
		case secret.MayContinue(start, word):
			return true
		case strings.ContainsAny(word, ":/"):
			start = word
		}
	}
	return false
}

func isMisplacedIn(flag, value string) bool {
	switch {
	case slices.Contains(databaseFlags, flag), flag == "pipeline" && config.IsPipelineURL(value):
		return false
	case flag == "set":
		// A connector's own password is a setting like any other.
		key, _, _ := strings.Cut(value, "=")
		return strings.ContainsAny(key, ":/@ ") && secret.MayHold(value)
	case slices.Contains(writtenFlags, flag) && isInExistingFolder(value):
		return false
	default:
		return config.IsConnectionString(value)
	}
}

func isInExistingFolder(path string) bool {
	folder := filepath.Dir(path)
	return folder != "." && exists(folder)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func valuesOf(flag *pflag.Flag) []string {
	if list, isList := flag.Value.(pflag.SliceValue); isList {
		return list.GetSlice()
	}
	return []string{flag.Value.String()}
}

// hideInFlagError replaces an error of the flags' parser that would repeat a password. It returns nil for any other.
func hideInFlagError(err error, typed []string) error {
	if invalid, isInvalid := errors.AsType[*pflag.InvalidValueError](err); isInvalid {
		if secret.MayHold(invalid.GetValue()) || isCutAtBlank(typed) {
			return secret.Misplaced("--" + invalid.GetFlag().Name)
		}
	}

	malformed := ""
	if syntax, isSyntax := errors.AsType[*pflag.InvalidSyntaxError](err); isSyntax {
		malformed = syntax.GetSpecifiedFlag()
	}
	if unknown, isUnknown := errors.AsType[*pflag.NotExistError](err); isUnknown {
		malformed = unknown.GetSpecifiedName()
	}
	if strings.ContainsAny(malformed, ":/@= ") {
		return errors.New("a flag is malformed " + secret.NotShown + "; write it as --name VALUE")
	}
	return nil
}

// checkCommandName refuses an unknown command. Cobra's own error quotes the word that stood in its place.
func checkCommandName(root *cobra.Command, words []string) error {
	_, _, err := root.Find(words)
	if err == nil {
		return nil
	}

	// A mistyped command is still named, and so gets its suggestion.
	mayHold := slices.ContainsFunc(words, secret.MayHold) || isCutAtBlank(words)
	if mayHold && !commandWord.MatchString(words[0]) {
		return errors.New("unknown command " + secret.NotShown + "; give the command first, as in driftcheck compare SRC TGT")
	}
	return err
}
