package live

import (
	"errors"
	"testing"
)

func TestValueScan(t *testing.T) {
	tests := []struct {
		from any
		text Value
		n    int
	}{
		{from: nil},
		{from: int64(12), text: "12", n: 12},
		{from: []byte("YES"), text: "YES"},
	}
	for _, test := range tests {
		value := Value("stale")
		if err := value.Scan(test.from); err != nil || value != test.text || value.Int() != test.n {
			t.Errorf("%v: got %q, %v", test.from, value, err)
		}
	}
}

func TestRedacted(t *testing.T) {
	tests := map[string]string{
		`invalid input syntax for type integer: "Ann" (SQLSTATE 22P02)`: "invalid input syntax for type integer: ... (SQLSTATE 22P02)",
		"Incorrect DATE value: 'Ann\nLee'":                              "Incorrect DATE value: ...",
		`column "a" does not exist`:                                     `column "a" does not exist`,
	}
	for message, want := range tests {
		if got := Redacted(errors.New(message)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
