package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
)

//go:embed starter.toml
var starter string

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init", Short: "Write a commented " + configName, Example: "  driftcheck init", Args: arguments(),
		RunE: func(*cobra.Command, []string) error {
			path := cmp.Or(a.configPath, configName)
			if _, err := os.Lstat(path); err == nil {
				return fmt.Errorf("%s exists already; edit it, or name another file with --config", path)
			}
			err := a.emit(path, func(w io.Writer) error {
				_, err := io.WriteString(w, starter)
				return err
			})
			if err == nil {
				a.note("wrote %s; give it your two URLs, then run: driftcheck compare src tgt", path)
			}
			return err
		},
	}
}
