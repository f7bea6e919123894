// Package amount words sizes and spans of time for a sentence.
package amount

import (
	"fmt"
	"time"
)

// Bytes writes a size in its largest whole unit, such as "3 MiB".
func Bytes(count int64) string {
	const step = 1024
	for _, unit := range []string{"bytes", "KiB", "MiB"} {
		if count < step {
			return fmt.Sprintf("%d %s", count, unit)
		}
		count /= step
	}
	return fmt.Sprintf("%d GiB", count)
}

// Span writes a length of time in the largest unit of which it has two, such as "90 minutes".
func Span(span time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case span >= 2*day:
		return fmt.Sprintf("%d days", span/day)
	case span >= 2*time.Hour:
		return fmt.Sprintf("%d hours", span/time.Hour)
	case span >= 2*time.Minute:
		return fmt.Sprintf("%d minutes", span/time.Minute)
	case span >= 2*time.Second:
		return fmt.Sprintf("%d seconds", span/time.Second)
	}
	return span.String()
}

// Seconds is Span for a count of seconds.
func Seconds(count int64) string {
	return Span(time.Duration(count) * time.Second)
}
