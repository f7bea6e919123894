package lake

import (
	"testing"

	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

func TestBaseURL(t *testing.T) {
	tests := map[string]string{
		"":        "https://h:1/v1/",
		"v1/":     "https://h:1/v1/",
		"api":     "https://h:1/api/v1/",
		"api/v1/": "https://h:1/api/v1/",
	}
	for path, want := range tests {
		if got := baseURL(live.Address{Scheme: "iceberg+https", Host: "h:1", Path: path}); got != want {
			t.Errorf("%q: got %s, want %s", path, got, want)
		}
	}
}
