package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/driftcheck/driftcheck/cmd/driftcheck/internal/job"
	"github.com/driftcheck/driftcheck/diff"
)

// sideCount says whether a command reads a target, which some of its flags and their help depend on.
type sideCount int

const (
	sourceOnly sideCount = iota
	sourceAndTarget
)

// addScopeFlags adds the flags that select tables.
func addScopeFlags(command *cobra.Command, in *job.Flags, sides sideCount) {
	schemaUsage := "a `schema` to read; repeatable"
	if sides == sourceAndTarget {
		schemaUsage = "a schema to read, as `SRC[=TGT]`; repeatable"
	}

	flags := command.Flags()
	settings := &in.Settings
	flags.StringArrayVar(&settings.Schemas, "schema", nil, schemaUsage)
	flags.StringArrayVar(&settings.Tables, "table", nil, "only tables that match this `glob`, table or schema.table; repeatable")
	flags.StringArrayVar(&settings.Exclude, "exclude", nil, "leave out tables that match this `glob`; repeatable")
	flags.StringArrayVar(&settings.TablesFrom, "tables-from", nil, "a `file` with one --table on each line; repeatable")
}

// addCharsetFlags is for the commands whose sides may be DDL.
func addCharsetFlags(command *cobra.Command, in *job.Flags, sides sideCount) {
	flags := command.Flags()
	flags.StringVar(&in.SourceCharset, "source-charset", "", "character `set` of source DDL that states none")
	if sides == sourceAndTarget {
		flags.StringVar(&in.SourceEncoding, "source-encoding", "", "--encoding for the source alone, by `name`")
		flags.StringVar(&in.TargetEncoding, "target-encoding", "", "--encoding for the target alone, by `name`")
		flags.StringVar(&in.TargetCharset, "target-charset", "", "character `set` of target DDL that states none")
	}
}

// addEncodingFlag is for every command that reads files which people or their tools have saved.
func (a *app) addEncodingFlag(command *cobra.Command) {
	command.Flags().StringVar(&a.encoding, "encoding", "",
		"the `name` of the encoding that files were saved in, such as gbk (default: UTF-8, or else a guess)")
	completeValues(command, "encoding", "utf-8", "utf-16le", "gbk", "big5", "shift_jis", "euc-kr", "windows-1251", "windows-1252")
}

func addPipelineFlags(command *cobra.Command, in *job.Flags) {
	kinds := diff.PipelineKinds()
	flags := command.Flags()
	flags.StringArrayVarP(&in.Settings.Pipeline, "pipeline", "p", nil,
		"a pipeline's files or folder, or its `kind`; repeatable. The kinds are\n"+strings.Join(kinds, ", "))
	flags.StringArrayVar(&in.Set, "set", nil, "a pipeline setting, as `KEY=VALUE`; repeatable")
	flags.StringArrayVar(&in.Settings.Groups, "group", nil, "a GoldenGate Replicat, by `name`, that feeds this target; repeatable")
	completeWith(command, "pipeline", cobra.FixedCompletions(kinds, cobra.ShellCompDirectiveDefault))
}

// addStateFlags adds the flags by which a running pipeline is judged.
func addStateFlags(command *cobra.Command, in *job.Flags, sides sideCount) {
	flags := command.Flags()
	flags.StringVar(&in.Settings.MaxLag, "max-lag", "", "how far behind a subscription, replica or slot may be (default 5m)")
	flags.StringVar(&in.Settings.CaptureUser, "capture-user", "", "the pipeline's `login` on the source, if nothing else names it")
	if sides == sourceAndTarget {
		flags.StringVar(&in.Settings.ApplyUser, "apply-user", "", "the pipeline's `login` on the target, if nothing else names it")
	}
}

func addTimeFlags(command *cobra.Command, in *job.Flags) {
	flags := command.Flags()
	flags.StringVar(&in.AsOf, "as-of", "",
		"today's `time`, for date partitions (default: when the catalog was read) and a baseline's dates")
	flags.StringVar(&in.Settings.Horizon, "horizon", "", "how far ahead date partitions must reach (default 45d)")
	flags.StringVar(&in.Settings.MaxAge, "max-age", "", "refuse a snapshot that is older, such as 24h")
}

func addProbeFlags(command *cobra.Command, probe *job.ProbeFlags) {
	flags := command.Flags()
	flags.BoolVar(&probe.Enabled, "probe", false, "count the rows at risk on the live source")
	flags.StringVar(&probe.On, "probe-on", "", "run the probes on this `database`, such as a standby, in place of the source")
	flags.DurationVar(&probe.Limits.Timeout, "probe-timeout", 0, "limit for one scan (default 1m)")
	flags.Int64Var(&probe.Limits.RowLimit, "probe-rows", 0, "let a probe read at most this many rows of a table (default: all)")
}

func addFailOnFlag(command *cobra.Command, failOn *string) {
	command.Flags().StringVar(failOn, "fail-on", "", "exit 1 from this `severity`: error (default), warning, info or never")
	completeValues(command, "fail-on", "error", "warning", "info", "never")
}

// requireFlag panics if there is no such flag, which any run of the program would show.
func requireFlag(command *cobra.Command, flag string) {
	if err := command.MarkFlagRequired(flag); err != nil {
		panic(err)
	}
}

// completeWith panics if there is no such flag, which any run of the program would show.
func completeWith(command *cobra.Command, flag string, complete cobra.CompletionFunc) {
	if err := command.RegisterFlagCompletionFunc(flag, complete); err != nil {
		panic(err)
	}
}

// completeValues gives a flag's values to shell completion.
func completeValues(command *cobra.Command, flag string, values ...string) {
	completeWith(command, flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// completeSources offers the configured databases, and files.
func (a *app) completeSources(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	_ = a.loadConfig() // a faulty file just offers no names
	return a.config.DatabaseNames(), cobra.ShellCompDirectiveDefault
}

func (a *app) completePairs(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	_ = a.loadConfig() // a faulty file just offers no names
	return a.config.PairNames(), cobra.ShellCompDirectiveNoFileComp
}
