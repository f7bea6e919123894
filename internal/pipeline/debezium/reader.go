package debezium

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// Reader is what a connector can read of a source. Products that embed Debezium share it.
type Reader struct {
	source   pipeline.Side
	settings pipeline.Settings
}

// NewReader takes the connector's settings under Debezium's own names.
func NewReader(source pipeline.Side, settings pipeline.Settings) Reader {
	return Reader{source: source, settings: settings}
}

// Traits are those of the connector, with a sink that upserts by name.
func (r Reader) Traits() pipeline.Traits {
	// PostgreSQL logs the whole new row in any case, but for its unchanged TOAST values.
	fromPostgres := r.source.Family == schema.Postgres
	return pipeline.Traits{
		Binding:            pipeline.ByName,
		Keyless:            pipeline.Unmatched,
		Triggers:           schema.On,
		Cascades:           schema.On,
		FullRows:           !fromPostgres,
		WritesPlaceholders: fromPostgres && !r.reselects(),
	}
}

// reselects reports whether a post processor reads the values that the log lacks from the table.
func (r Reader) reselects() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(r.settings)), func(text string) bool {
		return strings.HasSuffix(text, "ReselectColumnsPostProcessor")
	})
}

// usesLogMiner is true of the adapters logminer, which is the default, and logminer_unbuffered.
func (r Reader) usesLogMiner() bool {
	adapter := cmp.Or(r.settings["database.connection.adapter"], "logminer")
	return r.source.Family == schema.Oracle && strings.HasPrefix(strings.ToLower(adapter), "logminer")
}

const (
	longBits = 64
	// longDigits is the widest Oracle integer that is sent as a long, and so is no decimal.
	longDigits = 18
	// millisecondDigits is the fraction that Kafka Connect's own time types have.
	millisecondDigits = 3
)

// Narrows gives the values that survive the connector's own encoding.
func (r Reader) Narrows(column pipeline.Column) (narrowing pipeline.Narrowing, narrows bool) {
	switch {
	case r.sendsAsSignedLong(column):
		hop := newHop(value.Int(longBits, true), hopSignedLong, "bigint.unsigned.handling.mode=precise")
		hop.Wraps = true
		return hop, true
	case r.sendsAsDouble(column.Domain):
		return newHop(value.Float64(true), hopDouble, "decimal.handling.mode=precise"), true
	case r.sendsAsMilliseconds(column.Domain):
		narrowed := column.Domain
		narrowed.Fraction = min(narrowed.Fraction, millisecondDigits)
		narrowed.Hours = 0
		return newHop(narrowed, hopMilliseconds, "time.precision.mode=adaptive_time_microseconds"), true
	case r.sendsAsNanoseconds(column.Domain):
		narrowed := nanosecondDates.WithClock(column.Domain.Fraction, value.Naive)
		return newHop(narrowed, hopNanoseconds, "time.precision.mode=adaptive_time_microseconds"), true
	default:
		return pipeline.Narrowing{}, false
	}
}

func newHop(domain value.Domain, setting, cure string) pipeline.Narrowing {
	return pipeline.Narrowing{Domain: domain, Setting: setting, Fix: pipeline.Tell("set %s, and snapshot the table again", cure)}
}

func (r Reader) sendsAsSignedLong(column pipeline.Column) bool {
	isUnsignedBigint := r.source.Family == schema.MySQL && strings.HasPrefix(column.Type, "bigint unsigned")
	return isUnsignedBigint && !r.settings.Is("bigint.unsigned.handling.mode", "precise")
}

func (r Reader) sendsAsDouble(domain value.Domain) bool {
	isDecimal := domain.Family == value.Number && !domain.Integer
	if !isDecimal || !r.settings.Is("decimal.handling.mode", "double") {
		return false
	}
	sentAsInteger := r.source.Family == schema.Oracle && domain.Scale == 0 && domain.WholeDigits() <= longDigits
	return !sentAsInteger
}

func (r Reader) sendsAsMilliseconds(domain value.Domain) bool {
	isFinerTime := domain.Fraction > millisecondDigits && domain.Zone == value.Naive && domain.Family != value.Interval
	return (isFinerTime || isDuration(domain)) && r.settings.Is("time.precision.mode", "connect")
}

// isDuration is true of MySQL's TIME.
func isDuration(domain value.Domain) bool {
	return domain.Family == value.Time && domain.Hours > 0
}

// nanosecondDates are the whole years that 64 bits of nanoseconds reach.
var nanosecondDates = value.Dates(1678, 2261)

func (r Reader) sendsAsNanoseconds(domain value.Domain) bool {
	isNaiveMoment := domain.Family == value.Timestamp && domain.Clock && domain.Zone == value.Naive
	return isNaiveMoment && r.settings.Is("time.precision.mode", "nanoseconds")
}
