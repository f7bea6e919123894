package serverstate

import "testing"

func TestReleasesAreComparedByNumber(t *testing.T) {
	tests := []struct {
		version          string
		isBefore, isFrom bool
	}{
		{version: "9.6.24", isBefore: true},
		{version: "10.4.34-MariaDB-log", isBefore: true},
		{version: "10.11.19-MariaDB", isFrom: true},
		{version: "10.5", isFrom: true},
		{version: "18beta1", isFrom: true},
		{version: ""},
	}
	for _, test := range tests {
		release := ReleaseOf(test.version)
		if release.Before(10, 5) != test.isBefore || release.From(10, 5) != test.isFrom {
			t.Errorf("%q against 10.5: before is %t, from is %t", test.version, release.Before(10, 5), release.From(10, 5))
		}
	}
}
