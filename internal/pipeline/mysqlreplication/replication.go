// Package mysqlreplication describes MySQL's and MariaDB's own row-based replication.
//
// A row event holds values by position, in their stored form, and a short description of each
// type. The replica takes a value as it is if its own column has the same description, converts
// it if replica_type_conversions allows, and stops otherwise, whatever the value.
package mysqlreplication

import (
	"cmp"
	"errors"
	"strings"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	kind              = "mysql-replication"
	conversionsKey    = "replica_type_conversions"
	oldConversionsKey = "slave_type_conversions"
)

// Product is native replication. It takes binlog_row_metadata, but a replica binds by position whatever that says.
var Product = &pipeline.Product{
	Kind:     kind,
	Build:    build,
	Settings: []string{conversionsKey, oldConversionsKey, "binlog_format", "binlog_row_image", "binlog_row_metadata"},
}

var traits = pipeline.Traits{
	Binding:              pipeline.ByPosition,
	Keyless:              pipeline.MatchesWhole,
	Lookup:               pipeline.ByAnyIndex,
	Triggers:             schema.Off,
	Cascades:             schema.On,
	UnloggedCascades:     pipeline.CascadesOnTarget,
	ExactNames:           true,
	IgnoresColumnNames:   true,
	ReplaysStatements:    true,
	TakesPartialRows:     true,
	FillsRequired:        true,
	ChecksGeneratedTypes: true,
}

func build(in pipeline.Input) (*pipeline.Pipeline, error) {
	if err := in.RequireEngine(kind, schema.MySQL); err != nil {
		return nil, err
	}
	target, err := readReplica(in)
	if err != nil {
		return nil, err
	}
	logging, err := readLogging(in)
	if err != nil {
		return nil, err
	}

	built := &pipeline.Pipeline{
		Applier:    "the replica",
		Traits:     traits,
		Attachment: pipeline.Attachment{IsNative: true},
		React:      react,
		Convert:    target.convert,
		Handle:     handle,
		Procedure:  procedure,
		Server:     &logging,
	}
	if target.modesAssumed {
		built.Caveats = append(built.Caveats, schema.Caveat{
			What: conversionsKey,
			Why:  "a DDL file does not carry it, so the default of none is assumed; give --set",
		})
	}

	// A statement that is run again fires the replica's triggers, which a row event does not.
	logsStatements := logging.BinlogFormat != "" && logging.BinlogFormat != "ROW"
	if logsStatements {
		built.Triggers = schema.On
		built.Caveats = append(built.Caveats, schema.Caveat{
			What: "writes that are logged as statements",
			Why:  "binlog_format is " + logging.BinlogFormat + ", and the findings describe row events",
		})
	}
	judgeState(in, built)
	return built, nil
}

// readLogging returns the source's logging, with the settings that were given in place of its own.
func readLogging(in pipeline.Input) (schema.Logging, error) {
	format, formatErr := in.Settings.Choice("binlog_format", "", "row", "mixed", "statement")
	image, imageErr := in.Settings.Choice("binlog_row_image", "", "full", "minimal", "noblob")

	logging := in.Source.Catalog.Logging
	logging.BinlogFormat = cmp.Or(strings.ToUpper(format), logging.BinlogFormat)
	logging.BinlogRowImage = cmp.Or(strings.ToUpper(image), logging.BinlogRowImage)
	return logging, errors.Join(formatErr, imageErr)
}

func react(fault dialect.Fault, _ *pipeline.Delivery, usual dialect.Reaction) dialect.Reaction {
	switch fault {
	case dialect.NoColumn:
		return dialect.Reaction{Silently: "is dropped by the replica"}
	case dialect.NullRefused:
		return dialect.Reaction{Silently: "is stored as the column's default or zero"}
	case dialect.WritesGenerated:
		return dialect.Reaction{Silently: "is replaced by the computed one"}
	default:
		return usual
	}
}

func handle(pipeline.Event) pipeline.Verdict {
	return pipeline.Verdict{Handling: pipeline.Carried, Verbatim: true, Why: "the replica runs the statement from the binlog"}
}

func procedure([]pipeline.Touched) pipeline.Procedure {
	wait := pipeline.Step{
		On:     pipeline.ByOperator,
		Run:    "wait until the replica has caught up",
		Why:    "it runs the statement in its turn",
		Verify: "SHOW REPLICA STATUS shows no error, and a position past the source's at the time of the change",
	}
	return pipeline.Procedure{CatchUp: []pipeline.Step{wait}}
}
