package value

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// DaysToEpoch is the number of the day 1970-01-01, where days are counted from the year 0.
const DaysToEpoch = 719528

// numberPattern bounds the digits and the exponent, which would otherwise take long to expand.
var numberPattern = regexp.MustCompile(`^[-+]?(\d{1,200}\.?\d{0,200}|\.\d{1,200})([eE][-+]?\d{1,3})?$`)

// ParseNumber reads a decimal number, with or without an exponent.
func ParseNumber(text string) (*big.Rat, bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return new(big.Rat).SetInt64(n), true
	}
	if !numberPattern.MatchString(text) {
		return nil, false
	}
	return new(big.Rat).SetString(text)
}

var timeLayouts = []string{
	"2006-1-2",
	"2006-1-2 15:04:05",
	"2006-1-2 15:04:05Z07",
	"2006-1-2 15:04:05Z07:00",
	"2006-1-2 15:04Z07:00",
	"2006-1-2 15:04:05 Z07:00",
	"2006-1-2 15:04",
	"20060102",
	"2006/1/2",
	"2-Jan-2006",
	"2-Jan-06",
}

// ParseTime reads a date or timestamp as SQL or ISO 8601 writes it. Without a zone it is UTC.
func ParseTime(text string) (time.Time, bool) {
	const dateLength = len(time.DateOnly)
	text = strings.TrimSpace(text)
	if len(text) > dateLength && text[dateLength] == 'T' {
		text = text[:dateLength] + " " + text[dateLength+1:]
	}

	for _, layout := range timeLayouts {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment.UTC(), true
		}
	}
	return time.Time{}, false
}
