package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/driftcheck/driftcheck/internal/file/textfile"
	"github.com/driftcheck/driftcheck/internal/text/suggest"
)

// arguments checks the number of arguments by their names. A last name that
// ends in "..." may repeat, and one in brackets may be left out.
func arguments(names ...string) cobra.PositionalArgs {
	required := len(names)
	repeats := false
	wanted := "no arguments"
	if len(names) > 0 {
		last := names[len(names)-1]
		if strings.HasPrefix(last, "[") {
			required--
		}
		repeats = strings.Contains(last, "...")
		wanted = strings.Join(names, " ")
	}

	return func(command *cobra.Command, args []string) error {
		if i := slices.Index(args, ""); i >= 0 {
			return fmt.Errorf("argument %d of %s is empty", i+1, commandName(command))
		}

		tooMany := len(args) > len(names) && !repeats
		if len(args) < required || tooMany {
			// The arguments are not repeated, since one may hold a password.
			return fmt.Errorf("%s takes %s, and got %d; for example:\n%s", commandName(command), wanted, len(args), command.Example)
		}
		return nil
	}
}

// commandName leaves out the program's name, with which every error starts anyway.
func commandName(command *cobra.Command) string {
	return strings.TrimPrefix(command.CommandPath(), command.Root().Name()+" ")
}

// group makes a command of others. By itself, or with an unknown one, it is a usage error and not a success.
func group(parent *cobra.Command, children ...*cobra.Command) *cobra.Command {
	var names []string
	for _, child := range children {
		names = append(names, child.Name())
	}

	parent.AddCommand(children...)
	parent.FParseErrWhitelist.UnknownFlags = true // they belong to the command that was meant
	parent.RunE = func(_ *cobra.Command, args []string) error {
		hint := ""
		if len(args) > 0 {
			hint = suggest.Hint(args[0], names)
		}
		return fmt.Errorf("%s takes one of the commands %s%s", commandName(parent), strings.Join(names, ", "), hint)
	}
	return parent
}

// checkValues refuses a negative duration, an unknown encoding, and an empty value of a flag that has no default to fall back on.
// An unset shell variable is the usual cause.
func checkValues(flags *pflag.FlagSet) error {
	var err error
	flags.Visit(func(flag *pflag.Flag) {
		switch {
		case isMissingValue(flag):
			err = fmt.Errorf("--%s has an empty value", flag.Name)
		case flag.Value.Type() == "duration" && strings.HasPrefix(flag.Value.String(), "-"):
			err = fmt.Errorf("--%s cannot be negative", flag.Name)
		case strings.HasSuffix(flag.Name, "encoding"):
			_, unknown := textfile.Lookup(flag.Value.String())
			err = cmp.Or(unknown, err)
		}
	})
	return err
}

func isMissingValue(flag *pflag.Flag) bool {
	if list, isList := flag.Value.(pflag.SliceValue); isList {
		return slices.Contains(list.GetSlice(), "")
	}
	_, isRequired := flag.Annotations[cobra.BashCompOneRequiredFlag]
	return isRequired && flag.Value.String() == ""
}

// explainFlagError adds a hint to the error for an unknown flag.
func explainFlagError(command *cobra.Command, err error) error {
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	if !isUnknown {
		return err
	}

	typed := unknown.GetSpecifiedName()
	if unknown.GetSpecifiedShortnames() != "" {
		// pflag's own message has the whole word, which may be a password, as in -psecret.
		return fmt.Errorf("unknown shorthand flag: %q; see %s --help", typed[0], command.CommandPath())
	}

	var known []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, "--"+flag.Name) })
	return fmt.Errorf("%w%s", err, suggest.Hint("--"+typed, known))
}
