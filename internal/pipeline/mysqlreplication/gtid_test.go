package mysqlreplication

import "testing"

func TestGTIDSetIncludes(t *testing.T) {
	tests := []struct {
		held, wanted string
		want         bool
	}{
		{held: "a:1-9", wanted: "", want: true},
		{held: "", wanted: "a:1"},
		{held: "A:6-9,\nb:1,a:1-5", wanted: "a:2-8,B:1", want: true},
		{held: "a:1-4:6-9", wanted: "a:1-9"},
		{held: "a:1-9", wanted: "a:1-10"},
		{held: "a:1-9", wanted: "b:1"},
		{held: "a:1-9", wanted: "a:nightly:1"},
		{held: "a:1:nightly:1-5", wanted: "a:nightly:3", want: true},
		{held: "a:1:nightly:1-5", wanted: "a:3"},
	}
	for _, test := range tests {
		if got := parseGTIDs(test.held).includes(parseGTIDs(test.wanted)); got != test.want {
			t.Errorf("%q includes %q: got %t", test.held, test.wanted, got)
		}
	}
}
