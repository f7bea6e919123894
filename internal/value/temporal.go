package value

import (
	"fmt"
	"strconv"
	"time"
)

const hoursPerDay = 24

// Dates outside these years, and intervals longer than all of them, are edge values.
const (
	firstUsualYear = 1000
	lastUsualYear  = 9999
	usualMonths    = 12 * lastUsualYear
	usualHours     = hoursPerDay * 366 * lastUsualYear
)

var (
	firstUsualDay = time.Date(firstUsualYear, time.January, 1, 0, 0, 0, 0, time.UTC)
	lastUsualDay  = time.Date(lastUsualYear, time.December, 31, 0, 0, 0, 0, time.UTC)
)

func (to *destination) fitTemporal(source, target Domain) []Loss {
	var losses []Loss
	if loss, found := to.dateRangeLoss(source, target); found {
		losses = append(losses, loss)
	}
	if source.Hours > max(target.Hours, hoursPerDay) {
		losses = append(losses, Loss{
			Aspect:  Duration,
			Grade:   Ordinary,
			Example: "25:00:00",
			Detail:  fmt.Sprintf("holds durations of up to %d hours on the source and a time of day %s", source.Hours, to.place),
		})
	}
	if loss, found := to.clockLoss(source, target); found {
		losses = append(losses, loss)
	}
	if loss, found := to.zoneLoss(source, target); found {
		losses = append(losses, loss)
	}
	if source.ZeroDate && !target.ZeroDate {
		losses = append(losses, Loss{
			Aspect:  ZeroDate,
			Grade:   Edge,
			Example: "0000-00-00",
			Detail:  "can be a zero date only on the source",
		})
	}
	return losses
}

func (to *destination) dateRangeLoss(source, target Domain) (Loss, bool) {
	losesEarly := source.First.Before(target.First)
	losesLate := source.Last.After(target.Last)
	if source.Family != Timestamp || !losesEarly && !losesLate {
		return Loss{}, false
	}

	losesUsualEarly := losesEarly && target.First.After(firstUsualDay)
	losesUsualLate := losesLate && target.Last.Before(lastUsualDay)
	grade := Edge
	if losesUsualEarly || losesUsualLate {
		grade = Ordinary
	}

	// The example is a year beyond the target's end, or as far as the source goes.
	example := later(target.First.AddDate(-1, 0, 0), source.First)
	if losesUsualLate || !losesEarly {
		example = earlier(target.Last.AddDate(1, 0, 0), source.Last)
	}

	first := target.First.Format(time.DateOnly)
	last := target.Last.Format(time.DateOnly)
	return Loss{
		Aspect:  DateRange,
		Grade:   grade,
		Example: example.Format(time.DateOnly),
		Detail:  fmt.Sprintf("is limited to %s through %s %s", first, last, to.place),
	}, true
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func (to *destination) clockLoss(source, target Domain) (Loss, bool) {
	if source.Clock && !target.Clock {
		return Loss{
			Aspect:  TimeOfDay,
			Grade:   Ordinary,
			Example: sampleDate + " " + sampleHour + sampleMinuteAndSecond,
			Detail:  "has a time of day that " + to.name + " drops",
		}, true
	}
	if source.Fraction <= target.Fraction {
		return Loss{}, false
	}

	// The example shows one decimal too many, and nothing else that could be lost.
	finer := source
	finer.Fraction = target.Fraction + 1
	finer.Zone = Naive
	finer.Hours = 0
	return to.fractionLoss(source, target, finer.sample()), true
}

func (to *destination) zoneLoss(source, target Domain) (Loss, bool) {
	switch {
	case source.Zone != Naive && target.Zone == Naive && target.Clock:
		return Loss{
			Aspect:  TimeZone,
			Grade:   Rare,
			Example: source.sample(),
			Detail:  "has a time zone that " + to.name + " drops",
		}, true
	case source.Zone == Offset && target.Zone == Instant:
		return Loss{
			Aspect:  TimeZone,
			Grade:   Edge,
			Example: source.sample(),
			Detail:  "keeps its instant " + to.place + ", but not the offset that it was written in",
		}, true
	}
	return Loss{}, false
}

func (to *destination) fractionLoss(source, target Domain, example string) Loss {
	decimals := count(int64(source.Fraction), "decimal")
	kept := "none"
	if target.Fraction != 0 {
		kept = strconv.Itoa(target.Fraction)
	}
	return Loss{
		Aspect:  Fraction,
		Grade:   Ordinary,
		Example: example,
		Detail:  fmt.Sprintf("has %s of a second on the source and %s %s", decimals, kept, to.place),
	}
}

func (to *destination) fitInterval(source, target Domain) []Loss {
	var losses []Loss
	if source.Months > target.Months {
		losses = append(losses, to.intervalLoss(target.Months, "months", gradeOfLimit(target.Months, usualMonths)))
	}
	if source.Hours > target.Hours {
		losses = append(losses, to.intervalLoss(target.Hours/hoursPerDay, "days", gradeOfLimit(target.Hours, usualHours)))
	}
	if target.Hours > 0 && source.Fraction > target.Fraction {
		losses = append(losses, to.fractionLoss(source, target, "00:00:01"+sampleFraction(target.Fraction+1)))
	}
	return losses
}

func (to *destination) intervalLoss(limit int64, units string, grade Grade) Loss {
	return Loss{
		Aspect:  Duration,
		Grade:   grade,
		Example: fmt.Sprintf("%d %s", limit+1, units),
		Detail:  fmt.Sprintf("holds at most %d %s %s", limit, units, to.place),
	}
}
