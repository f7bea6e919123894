package main

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/config"
	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/job"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init",
		Short:   "Write a commented " + config.FileName,
		Example: "  driftcheck init",
		Args:    arguments(),
		RunE:    func(*cobra.Command, []string) error { return a.writeStarter() },
	}
}

func (a *app) writeStarter() error {
	path := cmp.Or(a.configPath, config.FileName)
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s exists already; edit it, or name another file with --config", path)
	}

	err := a.write(job.Output{Path: path}, func(w io.Writer) error {
		_, err := io.WriteString(w, config.Starter)
		return err
	})
	if err != nil {
		return err
	}
	a.note("wrote %s; give it your two URLs, then run: driftcheck compare src tgt", path)
	return nil
}
