package amount

import (
	"testing"
	"time"
)

func TestAmountsTakeTheLargestUnit(t *testing.T) {
	tests := map[string]string{
		Bytes(1023):                  "1023 bytes",
		Bytes(3 << 20):               "3 MiB",
		Bytes(2048 << 30):            "2048 GiB",
		Seconds(119):                 "119 seconds",
		Seconds(90 * 60):             "90 minutes",
		Seconds(86400):               "24 hours",
		Seconds(30 * 86400):          "30 days",
		Span(500 * time.Millisecond): "500ms",
	}
	for got, want := range tests {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
