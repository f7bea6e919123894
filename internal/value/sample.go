package value

import "fmt"

// The parts of the moment that examples use.
const (
	sampleDate            = "2026-03-01"
	sampleHour            = "14"
	sampleMinuteAndSecond = ":30:05"
	sampleDecimals        = "123456789"
	sampleOffset          = "+08:00"
)

// sample is a typical value.
func (d Domain) sample() string {
	switch d.Family {
	case Number, Float:
		const typical = "100"
		if d.Max != nil && d.WholeDigits() < len(typical) {
			return Numeral(d.Max)
		}
		return typical
	case Bool, Bits:
		return repeated("1", max(d.Chars, 1))
	case Timestamp:
		if !d.Clock {
			return sampleDate
		}
		return sampleDate + " " + d.sampleClock(sampleHour)
	case Time:
		if d.Hours > 0 {
			return d.sampleClock(fmt.Sprintf("-%d", d.Hours-1))
		}
		return d.sampleClock(sampleHour)
	case Interval:
		return "1 day"
	case UUID:
		return "0b9d6f0e-52a1-4c35-9d0e-3f6f4b1c7a21"
	case JSON:
		return `{"a": 1}`
	case XML:
		return "<a/>"
	case Enum, Set:
		return d.widest()
	case Array:
		return "{" + d.Elements[0].Domain.sample() + "}"
	case Text:
		return "x"
	case Binary:
		return `\xff`
	}
	return "any value"
}

func (d Domain) sampleClock(hour string) string {
	clock := hour + sampleMinuteAndSecond + sampleFraction(d.Fraction)
	// A type that has zero dates converts to the session's zone, and never prints an offset.
	if d.Zone != Naive && !d.ZeroDate {
		clock += sampleOffset
	}
	return clock
}

func sampleFraction(digits int) string {
	if digits <= 0 {
		return ""
	}
	return "." + sampleDecimals[:min(digits, len(sampleDecimals))]
}
