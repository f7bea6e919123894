package ddl

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/value"
)

// literal writes a partition bound in the model's one spelling, so that a typed
// bound and the one that a catalog prints are equal.
func (p *Parser) literal(tokens []Token) string {
	tokens = unwrap(tokens)
	if cast := slices.IndexFunc(tokens, func(t Token) bool { return t.Is("::") }); cast > 0 {
		tokens = unwrap(tokens[:cast])
	}
	if len(tokens) == 0 {
		p.Expected("a value")
	}
	first, last := tokens[0], tokens[len(tokens)-1]
	switch {
	case len(tokens) == 1 && first.Kind == Word:
		return first.Text
	case last.Kind == Number && len(tokens) <= 2:
		if n, ok := value.ParseNumber(strings.ReplaceAll(Join(tokens), " ", "")); ok {
			digits, _ := n.FloatPrec()
			return n.FloatString(digits)
		}
	case last.Kind == String && len(tokens) == 2 && (first.Is("DATE") || first.Is("TIMESTAMP")):
		if moment, ok := value.ParseTime(last.Text); ok {
			return TimeLiteral(moment)
		}
	case last.Kind == String && len(tokens) <= 2:
		return "'" + strings.ReplaceAll(last.Text, "'", "''") + "'"
	case len(tokens) >= 4 && tokens[1].Is("(") && tokens[2].Kind == String:
		if value, ok := dateFunction(tokens); ok {
			return value
		}
	}
	return Join(tokens)
}

// DaysToEpoch is MySQL's TO_DAYS('1970-01-01').
const DaysToEpoch = 719528

func dateFunction(tokens []Token) (string, bool) {
	text := tokens[2].Text
	moment, ok := value.ParseTime(text)
	if len(tokens) >= 6 && tokens[4].Kind == String {
		moment, ok = parseMasked(text, tokens[4].Text)
	}
	// Arithmetic after the call would be lost.
	if !ok || len(unwrap(tokens[1:])) != len(tokens)-3 {
		return "", false
	}
	switch tokens[0].Text {
	case "TO_DATE", "TO_TIMESTAMP", "TO_TIMESTAMP_TZ", "DATE", "TIMESTAMP":
		return TimeLiteral(moment), true
	case "TO_DAYS":
		return strconv.FormatInt((moment.Unix()+DaysToEpoch*86400)/86400, 10), true
	case "TO_SECONDS":
		return strconv.FormatInt(moment.Unix()+DaysToEpoch*86400, 10), true
	case "UNIX_TIMESTAMP":
		return strconv.FormatInt(moment.Unix(), 10), true
	case "YEAR":
		return strconv.Itoa(moment.Year()), true
	}
	return "", false
}

// TimeLiteral writes a moment in UTC, without a clock if that is midnight.
func TimeLiteral(moment time.Time) string {
	return "'" + strings.TrimSuffix(moment.UTC().Format("2006-01-02 15:04:05.999999999"), " 00:00:00") + "'"
}

var (
	maskElement = regexp.MustCompile(`S?YYYY|RRRR|YY|RR|MONTH|MON|MM|DD|HH24|HH12|HH|MI|SS`)
	monthNames  = "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC"
)

// parseMasked reads a date by an Oracle format mask, which is lax about separators.
func parseMasked(text, mask string) (time.Time, bool) {
	year, month, day := 0, 1, 1
	var clock time.Duration
	text = strings.ToUpper(text)
	for _, element := range maskElement.FindAllString(strings.ToUpper(mask), -1) {
		if text = strings.TrimLeft(text, " -/.,:"); text == "" {
			break
		}
		if at := strings.Index(monthNames, text[:min(3, len(text))]); at%3 == 0 && len(text) >= 3 {
			month, text = at/3+1, strings.TrimLeft(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
			continue
		}
		width := 2
		if strings.HasSuffix(element, "YYYY") || element == "RRRR" {
			width = 4
		}
		digits := min(width, len(text)-len(strings.TrimLeft(text, "0123456789")))
		n, err := strconv.Atoi(text[:digits])
		if err != nil {
			return time.Time{}, false
		}
		switch text = text[digits:]; element {
		case "MM", "MON", "MONTH":
			month = n
		case "DD":
			day = n
		case "HH24", "HH12", "HH":
			clock += time.Duration(n) * time.Hour
		case "MI":
			clock += time.Duration(n) * time.Minute
		case "SS":
			clock += time.Duration(n) * time.Second
		default:
			if year = n; width == 2 {
				year += 2000
			}
		}
	}
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Add(clock), year > 0
}
