package dialect

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/value"
)

// EvaluateToDate works out TO_DATE or TO_TIMESTAMP in a partition's bound.
// Oracle and PostgreSQL agree on the elements of a mask that it reads.
func EvaluateToDate(call ddl.Call) (literal string, known bool) {
	if !slices.Contains([]string{"TO_DATE", "TO_TIMESTAMP", "TO_TIMESTAMP_TZ"}, call.Name) {
		return "", false
	}

	var moment time.Time
	if call.HasFormat {
		moment, known = parseByMask(call.Text, call.Format)
	} else {
		moment, known = value.ParseTime(call.Text)
	}
	if !known {
		return "", false
	}
	return ddl.TimeLiteral(moment), true
}

var (
	maskElement = regexp.MustCompile(`S?YYYY|RRRR|YY|RR|MONTH|MON|MM|DD|HH24|HH12|HH|MI|SS`)
	monthNames  = strings.Fields("JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC")
)

// maskedDate gathers the fields of a date as its mask names them.
type maskedDate struct {
	year  int
	month int
	day   int
	clock time.Duration
}

// parseByMask reads a date by a format mask. Like the server, it takes any separator, and a month's name for its number.
func parseByMask(text, mask string) (moment time.Time, known bool) {
	date := maskedDate{month: 1, day: 1}
	text = strings.ToUpper(text)
	for _, element := range maskElement.FindAllString(strings.ToUpper(mask), -1) {
		text = strings.TrimLeft(text, " -/.,:")
		if text == "" {
			break
		}

		month := slices.IndexFunc(monthNames, func(name string) bool { return strings.HasPrefix(text, name) })
		if month >= 0 {
			date.month = month + 1
			text = strings.TrimLeft(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
			continue
		}

		digits := min(widthOfElement(element), len(text)-len(strings.TrimLeft(text, "0123456789")))
		number, err := strconv.Atoi(text[:digits])
		if err != nil {
			return time.Time{}, false
		}
		date.set(element, number)
		text = text[digits:]
	}

	midnight := time.Date(date.year, time.Month(date.month), date.day, 0, 0, 0, 0, time.UTC)
	return midnight.Add(date.clock), date.year > 0
}

// widthOfElement is the most digits that an element of a mask takes.
func widthOfElement(element string) int {
	if strings.HasSuffix(element, "YYYY") || element == "RRRR" {
		return 4
	}
	return 2
}

func (date *maskedDate) set(element string, number int) {
	const thisCentury = 2000
	switch element {
	case "SYYYY", "YYYY", "RRRR":
		date.year = number
	case "YY", "RR":
		date.year = thisCentury + number
	case "MM", "MON", "MONTH":
		date.month = number
	case "DD":
		date.day = number
	case "HH24", "HH12", "HH":
		date.clock += time.Duration(number) * time.Hour
	case "MI":
		date.clock += time.Duration(number) * time.Minute
	case "SS":
		date.clock += time.Duration(number) * time.Second
	}
}
