package sink

import (
	"fmt"
	"slices"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// binder says how Debezium's JDBC sink binds a value. It goes by the record's type, and not by the column's.
type binder struct {
	sink   *Sink
	stream *connect.Stream
	// infersTypes is set when PostgreSQL's driver leaves the type of a text to the server.
	infersTypes bool
}

func (b binder) convert(source, target pipeline.Column) pipeline.Conversion {
	wire := b.stream.WireOf(source)
	into := target.Domain
	switch {
	case !b.sink.writesTo(schema.Postgres) && wire.Family == value.Array:
		return noArrays(source, target)
	case wire.Family == value.UUID && into.Family == value.Binary:
		return pipeline.Conversion{
			Refused: "is sent as its 36 characters, and not as 16 bytes",
			Fix:     pipeline.Tell("make %s a text of 36 characters on the target", target.Name),
		}
	case !b.sink.writesTo(schema.Postgres):
		return b.altered(wire, source, target)
	case wire.Family == value.Binary && into.Family == value.Text && into.Chars == 0:
		// The target stores the hex digits.
		return pipeline.Conversion{Parses: true}
	}
	if refusal := b.refusedByPostgres(wire, source, target); refusal.Refused != "" {
		return refusal
	}
	return b.altered(wire, source, target)
}

// assignable lists, for a family of PostgreSQL's columns, the other families that it takes without a cast.
var assignable = map[value.Family][]value.Family{
	value.Number: {value.Float},
	value.Float:  {value.Number},
	// The sink itself casts text for these.
	value.UUID: {value.Text},
	value.JSON: {value.Text},
}

// datatypeMismatch is PostgreSQL's error for a value of another type than its column.
const datatypeMismatch = "SQLSTATE 42804"

func (b binder) refusedByPostgres(wire connect.Wire, source, target pipeline.Column) pipeline.Conversion {
	into := target.Domain.Family
	switch {
	case wire.Family == value.Array:
		return refusedArray(source, target)
	case source.Domain.Name == "point":
		return pipeline.Conversion{
			Refused:  "is written through a function of PostGIS, which the target may lack",
			Doubtful: true,
			Fix:      pipeline.Tell("install PostGIS on the target, or leave %s out", source.Name),
		}
	case wire.Family == into, into == value.Text, slices.Contains(assignable[into], wire.Family):
		return pipeline.Conversion{}
	case wire.Family == value.Text && b.infersTypes:
		return pipeline.Conversion{}
	}

	refusal := pipeline.Conversion{
		Refused: fmt.Sprintf("is sent as %s, which the sink does not cast to %s", wire.Family, target.Type),
		Code:    datatypeMismatch,
		Fix:     pipeline.Tell("give %s a type for %s on the target", target.Name, wire.Family),
	}
	switch {
	case wire.Setting != "":
		refusal.Refused += ", because of " + wire.Setting
		refusal.Fix = pipeline.Tell("remove %s, or give %s a type for %s on the target", wire.Setting, target.Name, wire.Family)
	case wire.Family == value.Text:
		refusal.Fix = pipeline.Tell("add stringtype=unspecified to the sink's connection.url")
	}
	return refusal
}

// refusedArray knows the elements that the sink cannot hand to the driver.
func refusedArray(source, target pipeline.Column) pipeline.Conversion {
	element := source.Domain.Elements[0].Domain
	isDecimal := element.Family == value.Number && !element.Integer
	isTemporal := element.Family == value.Timestamp || element.Family == value.Time
	takesArrays := target.Domain.Family == value.Array || target.Domain.Family == value.Text
	if takesArrays && !isDecimal && !isTemporal && element.Family != value.Binary {
		return pipeline.Conversion{}
	}
	return noArrays(source, target)
}

func noArrays(source, target pipeline.Column) pipeline.Conversion {
	return pipeline.Conversion{
		Refused: fmt.Sprintf("is %s, which the sink cannot write into %s", source.Type, target.Type),
		Fix:     pipeline.Tell("leave %s out, or replicate a copy of it that the source keeps as text or JSON", source.Name),
	}
}

// castDigits is how many digits PostgreSQL keeps as it casts a double to numeric.
const castDigits = 15

func (b binder) altered(wire connect.Wire, source, target pipeline.Column) pipeline.Conversion {
	from := source.Domain
	into := target.Domain.Family
	retype := func(name string) []pipeline.Step {
		return pipeline.Tell("make %s %s on the target, and snapshot the table again", target.Name, name)
	}
	switch {
	case from.Family == value.Binary && wire.Family == value.Text && into == value.Binary:
		return pipeline.Conversion{
			Altered: "arrives as the text that encodes it, because of " + wire.Setting,
			Fix:     pipeline.Tell("remove %s, and snapshot the table again", wire.Setting),
		}
	case wire.Family == value.Time && from.Zone == value.Naive && into == value.Text:
		return pipeline.Conversion{Altered: "arrives with the day's date before it", Example: "14:30:05", Fix: retype("a time")}
	case wire.Family == value.Interval && !b.sink.writesTo(schema.Postgres):
		return pipeline.Conversion{
			Altered: "arrives as a number of microseconds",
			Example: "1 hour",
			Fix:     pipeline.Tell("set interval.handling.mode=string, and snapshot the table again"),
		}
	case from.Mantissa == value.DoubleMantissa && into == value.Number && b.sink.writesTo(schema.Postgres):
		return pipeline.Conversion{
			Altered: fmt.Sprintf("is rounded to %d digits as the target casts it", castDigits),
			Example: "0.1234567890123456",
			Fix:     retype("double precision"),
		}
	default:
		return pipeline.Conversion{}
	}
}

// durations finds MySQL's TIME columns, which the sink takes for a time of day.
func (b binder) durations() []pipeline.Problem {
	var problems []pipeline.Problem
	for _, field := range b.stream.Value {
		column := b.stream.Table.Column(field.Column)
		if column == nil || !b.stream.IsDuration(column) {
			continue
		}
		problems = append(problems, pipeline.Problem{
			Kind:     pipeline.LosesValues,
			Variant:  variantDuration,
			Doubtful: true,
			Stops:    true,
			Column:   column.Name,
			Source:   column.Type,
			Target:   factDuration,
			Message:  column.Name + " can be negative, or longer than a day. The sink takes it for a time of day, and stops on such a value.",
			Fix:      pipeline.Tell("if %s is always a time of day, accept the finding in a baseline", column.Name),
		})
	}
	return problems
}
