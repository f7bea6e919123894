package timeline

import (
	"strings"
	"time"
)

// Span writes a duration without its empty units at the end: 2h, 2h5m, 2h0m5s.
func Span(span time.Duration) string {
	span = span.Round(time.Second)
	switch {
	case span != 0 && span%time.Hour == 0:
		return strings.TrimSuffix(span.String(), "0m0s")
	case span != 0 && span%time.Minute == 0:
		return strings.TrimSuffix(span.String(), "0s")
	default:
		return span.String()
	}
}
