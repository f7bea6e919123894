package value

import (
	"testing"
	"time"
)

func TestParseNumberAndNumeral(t *testing.T) {
	// An empty result means that the text is refused.
	for text, want := range map[string]string{
		"42":                   "42",
		"-0.50":                "-0.5",
		".5e2":                 "50",
		"99999999999999999999": "99999999999999999999",
		"1e100":                "1.0e+100",
		"1e1000":               "",
		"1/2":                  "",
		"0x10":                 "",
		"":                     "",
	} {
		got := ""
		if number, ok := ParseNumber(text); ok {
			got = Numeral(number)
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestParseTime(t *testing.T) {
	// An empty result means that the text is refused.
	for text, want := range map[string]string{
		" 2024-1-2 ":                 "2024-01-02 00:00:00",
		"20240102":                   "2024-01-02 00:00:00",
		"02-JAN-2024":                "2024-01-02 00:00:00",
		"2024-01-02T03:04:05Z":       "2024-01-02 03:04:05",
		"2024-01-02 03:04:05+08":     "2024-01-01 19:04:05",
		"2024-01-02 03:04:05 -01:30": "2024-01-02 04:34:05",
		"2024-02-30":                 "",
		"yesterday":                  "",
	} {
		got := ""
		if moment, ok := ParseTime(text); ok {
			got = moment.Format(time.DateTime)
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
