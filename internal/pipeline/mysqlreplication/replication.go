// Package mysqlreplication describes MySQL's and MariaDB's own row-based replication.
package mysqlreplication

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

const conversionsKey = "replica_type_conversions"

// Product is native replication. It takes binlog_row_metadata, but a replica binds by position whatever that says.
var Product = &pipeline.Product{Kind: "mysql-replication", Build: build,
	Settings: []string{conversionsKey, "slave_type_conversions", "binlog_format", "binlog_row_image", "binlog_row_metadata"}}

func build(in pipeline.Input) (*pipeline.Pipeline, error) {
	if err := in.Needs("mysql-replication", schema.MySQL); err != nil {
		return nil, err
	}
	flow := &pipeline.Pipeline{Applier: "the replica", React: react, Handle: handle, Procedure: procedure,
		Traits: pipeline.Traits{Binding: pipeline.ByPosition, Keyless: pipeline.MatchesWhole, Lookup: pipeline.ByAnyIndex, Triggers: schema.Off, Cascades: schema.On,
			ExactNames: true, IgnoresColumnNames: true, ReplaysStatements: true, TakesPartialRows: true, UnloggedCascades: pipeline.CascadesOnTarget, FillsRequired: true}}
	r := replica{code: "MySQL 13146"}
	if target := in.Target.Catalog; target != nil {
		if r.mariaDB = target.Engine == schema.MariaDB; r.mariaDB || strings.HasPrefix(target.Version, "5.") {
			r.code = "MySQL 1677"
		}
		setting, given := in.Settings[conversionsKey]
		if old, found := in.Settings["slave_type_conversions"]; found {
			setting, given = old, true
		}
		if !given && target.TypeConversions != nil {
			setting = *target.TypeConversions
		} else if !given {
			flow.Caveats = append(flow.Caveats, schema.Caveat{What: conversionsKey, Why: "a DDL file does not carry it, so the default of none is assumed; give --set"})
		}
		r.modes = pipeline.Settings{conversionsKey: strings.Trim(setting, `'"`)}.List(conversionsKey)
	}
	for _, mode := range r.modes {
		if !slices.Contains([]string{"all_lossy", "all_non_lossy", "all_signed", "all_unsigned", "error_if_missing_field"}, mode) {
			return nil, fmt.Errorf("%s cannot be %.40q; use ALL_LOSSY, ALL_NON_LOSSY, ALL_SIGNED or ALL_UNSIGNED, with commas between them", conversionsKey, mode)
		}
	}
	format, formatErr := in.Settings.Choice("binlog_format", "", "row", "mixed", "statement")
	image, imageErr := in.Settings.Choice("binlog_row_image", "", "full", "minimal", "noblob")
	logging := in.Source.Catalog.Logging
	logging.BinlogFormat, logging.BinlogRowImage = cmp.Or(strings.ToUpper(format), logging.BinlogFormat), cmp.Or(strings.ToUpper(image), logging.BinlogRowImage)
	if flow.Convert, flow.Server = r.convert, &logging; cmp.Or(logging.BinlogFormat, "ROW") != "ROW" {
		flow.Triggers = schema.On
		flow.Caveats = append(flow.Caveats, schema.Caveat{What: "writes that are logged as statements", Why: "binlog_format is " + logging.BinlogFormat + ", and the findings describe row events"})
	}
	return flow, errors.Join(formatErr, imageErr)
}

func react(f dialect.Fault, _ *pipeline.Delivery, usual dialect.Reaction) dialect.Reaction {
	silently := map[dialect.Fault]string{dialect.NoColumn: "is dropped by the replica", dialect.NullRefused: "is stored as the column's default or zero",
		dialect.WritesGenerated: "is replaced by the computed one"}[f]
	if silently != "" {
		return dialect.Reaction{Silently: silently}
	}
	return usual
}

func handle(pipeline.Event) pipeline.Verdict {
	return pipeline.Verdict{Handling: pipeline.Carried, Verbatim: true, Why: "the replica runs the statement from the binlog"}
}

func procedure([]pipeline.Touched) pipeline.Procedure {
	return pipeline.Procedure{CatchUp: []pipeline.Step{{On: pipeline.ByOperator, Run: "wait until the replica has caught up", Why: "it runs the statement in its turn",
		Verify: "SHOW REPLICA STATUS shows no error, and a position past the source's at the time of the change"}}}
}
