package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/internal/program/version"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  driftcheck version",
		Args:    arguments(),
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(a.stdout, "driftcheck", version.String())
			return err
		},
	}
}
