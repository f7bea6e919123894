package mysqlreplication

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// gtidSet holds ranges of transaction numbers by their origin: a server's UUID, and from 8.3 on perhaps a tag.
type gtidSet map[string][]gtidRange

type gtidRange struct{ first, last uint64 }

// parseGTIDs returns the union of sets such as "uuid:1-5:7:tag:1-2,uuid:1".
func parseGTIDs(sets ...string) gtidSet {
	parsed := gtidSet{}
	for entry := range strings.SplitSeq(strings.ToLower(strings.Join(sets, ",")), ",") {
		parts := strings.Split(strings.TrimSpace(entry), ":")
		origin := parts[0]
		for _, part := range parts[1:] {
			from, to, _ := strings.Cut(part, "-")
			first, firstErr := strconv.ParseUint(from, 10, 64)
			last, lastErr := strconv.ParseUint(cmp.Or(to, from), 10, 64)
			if isTag := firstErr != nil || lastErr != nil; isTag {
				origin = parts[0] + ":" + part
			} else {
				parsed[origin] = append(parsed[origin], gtidRange{first: first, last: last})
			}
		}
	}
	for _, ranges := range parsed {
		slices.SortFunc(ranges, func(a, b gtidRange) int { return cmp.Compare(a.first, b.first) })
	}
	return parsed
}

func (s gtidSet) includes(other gtidSet) bool {
	for origin, ranges := range other {
		for _, wanted := range ranges {
			if !covers(s[origin], wanted) {
				return false
			}
		}
	}
	return true
}

// covers takes ranges in order, which may touch or overlap.
func covers(ranges []gtidRange, wanted gtidRange) bool {
	next := wanted.first
	for _, held := range ranges {
		if held.first <= next && next <= held.last {
			next = held.last + 1
		}
	}
	return next > wanted.last
}
