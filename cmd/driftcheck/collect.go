package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func (a *app) collectCommand() *cobra.Command {
	var schemas []string
	command := &cobra.Command{
		Use:   "collect ENGINE",
		Short: "Print a script for the database's own client, whose output is a source",
		Long: `Print a script that only reads, for SQL*Plus or SQLcl (oracle), psql (postgres) or mysql (mysql, mariadb).
Its first lines say how to run it. Any command then takes its output in place of a URL.`,
		Example: `  driftcheck collect oracle --schema SHOP -o collect.sql
  driftcheck compare driftcheck.lst postgres://dba@dw/shop`,
		Args:      arguments("ENGINE"),
		ValidArgs: []string{"oracle", "postgres", "mysql", "mariadb"},
		RunE: func(_ *cobra.Command, args []string) error {
			script, err := introspect.CollectScript(schema.Engine(strings.ToLower(args[0])), schemas)
			if err != nil {
				return err
			}
			return a.write(a.output, func(w io.Writer) error {
				_, err := io.WriteString(w, script)
				return err
			})
		},
	}
	command.Flags().StringArrayVar(&schemas, "schema", nil, "a `schema` to read, in place of the session's own; repeatable")
	a.addOutputFlag(command)
	return command
}
