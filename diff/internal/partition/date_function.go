package partition

import (
	"math/big"
	"regexp"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/value"
)

// dateFunction is a function that MySQL's RANGE partitions use to make a whole number of a date.
type dateFunction string

// The fourth, UNIX_TIMESTAMP, gives the very seconds that a point holds.
const (
	toDays    dateFunction = "to_days"
	toSeconds dateFunction = "to_seconds"
	year      dateFunction = "year"
)

const (
	secondsPerDay = 24 * 60 * 60
	// secondsToEpoch is TO_SECONDS('1970-01-01').
	secondsToEpoch = value.DaysToEpoch * secondsPerDay
)

var dateCall = regexp.MustCompile("(?i)^(to_days|to_seconds|unix_timestamp|year)\\s*\\(\\s*[`\"]?([^`\"()]+?)[`\"]?\\s*\\)$")

// parseDateFunction reads a key such as TO_DAYS(`placed_at`). It returns "" for any other.
func parseDateFunction(expression string) (function dateFunction, column string) {
	match := dateCall.FindStringSubmatch(expression)
	if match == nil {
		return "", ""
	}
	return dateFunction(strings.ToLower(match[1])), match[2]
}

// startOf is the first moment for which the function gives a result.
func (f dateFunction) startOf(result *big.Rat) scalar {
	whole := result.Num().Int64()
	switch f {
	case toDays:
		return wholeNumber(whole*secondsPerDay - secondsToEpoch)
	case toSeconds:
		return wholeNumber(whole - secondsToEpoch)
	case year:
		return wholeNumber(time.Date(int(whole), time.January, 1, 0, 0, 0, 0, time.UTC).Unix())
	}
	return wholeNumber(whole)
}

// roundUp is the function's result for a moment. One inside a day or a year gives the next,
// so that a partition which ends there leaves nothing out.
func (f dateFunction) roundUp(moment time.Time) int64 {
	switch f {
	case toDays:
		return (moment.Unix() + secondsToEpoch + secondsPerDay - 1) / secondsPerDay
	case toSeconds:
		return moment.Unix() + secondsToEpoch
	case year:
		return int64(moment.Add(-time.Second).Year() + 1)
	}
	return moment.Unix()
}
