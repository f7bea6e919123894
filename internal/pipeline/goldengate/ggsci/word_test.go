package ggsci

import "testing"

func TestANameCannotAddToACommand(t *testing.T) {
	for name, want := range map[string]string{
		"R_SHOP$1":       "REPLICAT R_SHOP$1",
		"R;SHELL":        "REPLICAT <group>",
		"R\nDELETE":      "REPLICAT <group>",
		"R*":             "REPLICAT <group>",
		"R,SKIPTRANSACT": "REPLICAT <group>",
	} {
		if got := (&Process{Role: Replicat, Name: name}).Operand(); got != want {
			t.Errorf("%q gives %q", name, got)
		}
	}
}
