package value

import (
	"fmt"
	"strings"
)

const (
	// longestExample is the most characters that an example spells out.
	longestExample = 120
	// mostLabelsListed is the most labels that a Detail names.
	mostLabelsListed = 5
)

// limits sets the source's limit against a smaller one. A source that has no
// limit is described as "any ...".
func (to *destination) limits(source, target string, sourceIsLimited bool) string {
	if sourceIsLimited {
		return fmt.Sprintf("holds up to %s on the source and %s %s", source, target, to.place)
	}
	return fmt.Sprintf("holds %s on the source and up to %s %s", source, target, to.place)
}

// countLimits is limits for two counts of one unit.
func (to *destination) countLimits(source, target int64, unit string) string {
	return to.limits(count(source, unit), count(target, unit), source != 0)
}

// count writes a limit with its unit; zero is no limit.
func count(n int64, unit string) string {
	switch n {
	case 0:
		return "any number of " + unit + "s"
	case 1:
		return "1 " + unit
	}
	return fmt.Sprintf("%d %ss", n, unit)
}

func listLabels(labels []string) string {
	if len(labels) <= mostLabelsListed {
		return "'" + strings.Join(labels, "', '") + "'"
	}
	shown := labels[:mostLabelsListed-1]
	return fmt.Sprintf("'%s' and %d more", strings.Join(shown, "', '"), len(labels)-len(shown))
}

// repeated spells a long value out only while it stays readable.
func repeated(unit string, times int64) string {
	if times > longestExample {
		return fmt.Sprintf("%s repeated %d times", unit, times)
	}
	return strings.Repeat(unit, int(max(times, 0)))
}
