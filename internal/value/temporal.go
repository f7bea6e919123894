package value

import (
	"fmt"
	"time"
)

const sampleDate = "2026-03-01"

// Years outside these are edge values.
var (
	firstUsualDay = time.Date(1000, 1, 1, 0, 0, 0, 0, time.UTC)
	lastUsualDay  = time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC)
)

func (d Domain) sampleClock() string {
	clock := "14:30:05" + fractionText(d.Fraction)
	// A type that has zero dates converts to the session's zone, and never prints an offset.
	if d.Zone != Naive && !d.ZeroDate {
		clock += "+08:00"
	}
	return clock
}

func fractionText(digits int) string {
	if digits <= 0 {
		return ""
	}
	return "." + "123456789"[:min(digits, 9)]
}

func fitTemporal(s, t Domain) (losses []Loss) {
	if loss, found := dateRangeLoss(s, t); found {
		losses = append(losses, loss)
	}
	if s.Hours > max(t.Hours, 24) {
		losses = append(losses, Loss{Aspect: Duration, Grade: Ordinary, Example: "25:00:00",
			Detail: fmt.Sprintf("holds durations of up to %d hours on the source and a time of day on the target", s.Hours)})
	}
	switch {
	case s.Clock && !t.Clock:
		losses = append(losses, Loss{Aspect: TimeOfDay, Grade: Ordinary, Example: sampleDate + " 14:30:05",
			Detail: "has a time of day that the target drops"})
	case s.Fraction > t.Fraction:
		finer := s
		finer.Fraction, finer.Zone, finer.Hours = t.Fraction+1, Naive, 0
		losses = append(losses, fractionLoss(s, t, finer.sample()))
	}
	if s.Zone != Naive && t.Zone == Naive && t.Clock {
		losses = append(losses, Loss{Aspect: TimeZone, Grade: Rare, Example: s.sample(), Detail: "has a time zone that the target drops"})
	} else if s.Zone == Offset && t.Zone == Instant {
		losses = append(losses, Loss{Aspect: TimeZone, Example: s.sample(),
			Detail: "keeps its instant on the target, but not the offset that it was written in"})
	}
	if s.ZeroDate && !t.ZeroDate {
		losses = append(losses, Loss{Aspect: ZeroDate, Example: "0000-00-00", Detail: "can be a zero date only on the source"})
	}
	return losses
}

func dateRangeLoss(s, t Domain) (Loss, bool) {
	early, late := s.First.Before(t.First), s.Last.After(t.Last)
	if s.Family != Timestamp || !early && !late {
		return Loss{}, false
	}
	loss := Loss{Aspect: DateRange,
		Detail: fmt.Sprintf("is limited to %s through %s on the target", t.First.Format(time.DateOnly), t.Last.Format(time.DateOnly))}
	early, late = early && (t.First.After(firstUsualDay) || !late), late && (t.Last.Before(lastUsualDay) || !early)
	example := t.First.AddDate(-1, 0, 0)
	if example.Before(s.First) {
		example = s.First
	}
	if late {
		example = t.Last.AddDate(1, 0, 0)
		if example.After(s.Last) {
			example = s.Last
		}
	}
	if early && t.First.After(firstUsualDay) || late && t.Last.Before(lastUsualDay) {
		loss.Grade = Ordinary
	}
	loss.Example = example.Format(time.DateOnly)
	return loss, true
}

func fractionLoss(s, t Domain, example string) Loss {
	kept := fmt.Sprint(t.Fraction)
	if t.Fraction == 0 {
		kept = "none"
	}
	return Loss{Aspect: Fraction, Grade: Ordinary, Example: example,
		Detail: fmt.Sprintf("has %s of a second on the source and %s on the target", count(int64(s.Fraction), "decimal"), kept)}
}

func fitInterval(s, t Domain) (losses []Loss) {
	// More than ten thousand years is as much an edge as a date that far off.
	const usualMonths, usualHours = 12 * 9999, 24 * 366 * 9999
	add := func(usual bool, example, detail string) {
		loss := Loss{Aspect: Duration, Example: example, Detail: detail}
		if usual {
			loss.Grade = Ordinary
		}
		losses = append(losses, loss)
	}
	if s.Months > t.Months {
		add(t.Months < usualMonths, fmt.Sprintf("%d months", t.Months+1), fmt.Sprintf("holds at most %d months on the target", t.Months))
	}
	if s.Hours > t.Hours {
		add(t.Hours < usualHours, fmt.Sprintf("%d days", t.Hours/24+1), fmt.Sprintf("holds at most %d days on the target", t.Hours/24))
	}
	if t.Hours > 0 && s.Fraction > t.Fraction {
		losses = append(losses, fractionLoss(s, t, "00:00:01"+fractionText(t.Fraction+1)))
	}
	return losses
}
