package timeline

import (
	"cmp"
	"regexp"
	"strconv"
)

// position is a place in a change log. Only those of one log compare.
type position struct {
	log logID
	// high is a binlog's number or an LSN's first half. An SCN has only low.
	high, low uint64
}

// logID tells one log from another. The zero value is no log.
type logID struct {
	form logForm
	// name is a binlog's base name, which tells one server's from another's.
	name string
}

type logForm int

const (
	oracleSCN logForm = iota + 1
	postgresLSN
	mysqlBinlog
)

const (
	decimal     = 10
	hexadecimal = 16
)

var (
	scnPattern    = regexp.MustCompile(`^(?i:scn[:= ]?)?(\d+)$`)
	lsnPattern    = regexp.MustCompile(`^([0-9A-Fa-f]+)/([0-9A-Fa-f]+)$`)
	binlogPattern = regexp.MustCompile(`^(?:.*[/\\])?(.*)\.(\d+):(\d+)$`)
)

// parsePosition reads scn:8589935592, 0/16B3748 or binlog.000042:157.
func parsePosition(text string) (position, bool) {
	if match := scnPattern.FindStringSubmatch(text); match != nil {
		return newPosition(logID{form: oracleSCN}, "0", match[1], decimal)
	}
	if match := lsnPattern.FindStringSubmatch(text); match != nil {
		return newPosition(logID{form: postgresLSN}, match[1], match[2], hexadecimal)
	}
	if match := binlogPattern.FindStringSubmatch(text); match != nil {
		return newPosition(logID{form: mysqlBinlog, name: match[1]}, match[2], match[3], decimal)
	}
	return position{}, false
}

func newPosition(log logID, highDigits, lowDigits string, base int) (position, bool) {
	high, highErr := strconv.ParseUint(highDigits, base, 64)
	low, lowErr := strconv.ParseUint(lowDigits, base, 64)
	return position{log: log, high: high, low: low}, highErr == nil && lowErr == nil
}

func (p position) compare(other position) int {
	if p.high != other.high {
		return cmp.Compare(p.high, other.high)
	}
	return cmp.Compare(p.low, other.low)
}

// Precedes reports whether two positions are of one log, and the first is the earlier.
func Precedes(a, b string) bool {
	first, ok := parsePosition(a)
	second, _ := parsePosition(b)
	return ok && first.log == second.log && first.compare(second) < 0
}
