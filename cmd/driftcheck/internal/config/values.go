package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/value"
)

const (
	hoursInDay  = 24
	hoursInWeek = 7 * hoursInDay
	// mostHours is over a century, and keeps a time.Duration from overflowing.
	mostHours = 1e6
)

// ParseSpan reads the length of time that a setting gives, which may be in days or weeks. It returns 0 only for "".
func ParseSpan(setting, text string) (time.Duration, error) {
	if text == "" {
		return 0, nil
	}

	span, err := parseDuration(text)
	if err != nil || span < 0 {
		return 0, fmt.Errorf("%s %q is not a length of time; write it like 45d, 12h or 5m", setting, text)
	}
	return max(span, time.Nanosecond), nil // 0 would mean the default
}

func parseDuration(text string) (time.Duration, error) {
	if days, found := strings.CutSuffix(text, "d"); found {
		return parseMultiple(days, hoursInDay)
	}
	if weeks, found := strings.CutSuffix(text, "w"); found {
		return parseMultiple(weeks, hoursInWeek)
	}
	return time.ParseDuration(text)
}

func parseMultiple(number string, hoursEach float64) (time.Duration, error) {
	count, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return 0, err
	}
	hours := min(count*hoursEach, mostHours)
	return time.Duration(hours * float64(time.Hour)), nil
}

// ParseTime reads the moment that a flag gives. It returns the zero time for "".
func ParseTime(flag, text string) (time.Time, error) {
	switch text {
	case "":
		return time.Time{}, nil
	case "now":
		return time.Now().UTC().Truncate(time.Second), nil
	}

	moment, ok := value.ParseTime(text)
	if !ok {
		return time.Time{}, fmt.Errorf("--%s %q is not a time; write it like 2026-03-01 or 2026-03-01T10:00:00Z", flag, text)
	}
	return moment, nil
}

// ParsePipelineSettings reads the KEY=VALUE of each --set.
func ParsePipelineSettings(assignments []string) (PipelineSettings, error) {
	settings := PipelineSettings{}
	for _, assignment := range assignments {
		key, text, found := strings.Cut(assignment, "=")
		if !found {
			// What follows a blank or a colon was meant as the value, and may be a password.
			if end := strings.IndexAny(key, " :"); end >= 0 {
				key = key[:end]
			}
			return nil, fmt.Errorf("--set %s has no value; write it as KEY=VALUE", key)
		}
		settings[strings.TrimSpace(key)] = text
	}
	return settings, nil
}
