package option

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
)

func TestBothWordings(t *testing.T) {
	noSchema := Errorf("give %s", Schemas)
	noTable := Errorf("check %s", Tables)
	hide := strings.NewReplacer("hunter2", "***").Replace

	tests := []struct {
		name   string
		err    error
		fields string
		flags  string
	}{
		{"by itself", noSchema, "give Options.Schemas", "give --schema"},
		{"no setting", errors.New("Options.Schemas"), "Options.Schemas", "Options.Schemas"},
		{"wrapped", fmt.Errorf("src: %w.", noSchema), "src: give Options.Schemas.", "src: give --schema."},
		{
			"joined", errors.Join(noSchema, fmt.Errorf("tgt: %w", noTable), noSchema),
			"give Options.Schemas\ntgt: check Options.Tables\ngive Options.Schemas",
			"give --schema\ntgt: check --table\ngive --schema",
		},
		{"nested", Errorf("%s: %w", Settings, noSchema), "Pipeline.Settings: give Options.Schemas", "--set: give --schema"},
		{"indexed verbs", Errorf("%s: %s %[1]s=X", "a", Schemas), "a: Options.Schemas a=X", "a: --schema a=X"},
		{
			"a table named like a field", Errorf("no %s; check %s", "Options.Tables", Tables),
			"no Options.Tables; check Options.Tables", "no Options.Tables; check --table",
		},
		{"edited", Edit(fmt.Errorf("hunter2: %w", noSchema), hide), "***: give Options.Schemas", "***: give --schema"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := test.err.Error(); got != test.fields {
				t.Errorf("Error() = %q, want %q", got, test.fields)
			}
			if got := WithFlags(test.err); got != test.flags {
				t.Errorf("WithFlags() = %q, want %q", got, test.flags)
			}
		})
	}
}

func TestErrorfWrapsAndEditDoesNot(t *testing.T) {
	err := Errorf("%s: %w", Pipeline, fs.ErrNotExist)
	if !errors.Is(err, fs.ErrNotExist) {
		t.Error("Errorf lost the cause")
	}
	if errors.Is(Edit(err, strings.ToUpper), fs.ErrNotExist) {
		t.Error("the unedited error can be reached")
	}
}

func TestEveryNameHasBothWordings(t *testing.T) {
	for name := Schemas; name <= Pair; name++ {
		if name.String() == "" || !strings.HasPrefix(name.Flag(), "--") {
			t.Errorf("name %d is %q and %q", int(name), name, name.Flag())
		}
	}
}
