package baseline

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func frozenBaseline(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("../../../fixtures/formats/baseline-v1.toml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func mustParse(t *testing.T, text string) *File {
	t.Helper()
	file, err := Parse("b.toml", text)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// values is a file's entries in order, without how and where they are written.
func values(file *File) []Entry {
	var entries []Entry
	for _, entry := range slices.SortedStableFunc(slices.Values(file.Entries), compareEntries) {
		entries = append(entries, Entry{Facts: entry.Facts, Reason: entry.Reason, Ticket: entry.Ticket, Expires: entry.Expires})
	}
	return entries
}

func TestFrozenBaselineOpensWhole(t *testing.T) {
	frozen := frozenBaseline(t)
	file := mustParse(t, frozen)
	want := Entry{
		Facts: Facts{
			Pair:        "shop",
			Rule:        "type-loss",
			Schema:      "SHOP",
			Table:       "ORDERS",
			Column:      "PLACED_AT",
			Source:      "DATE",
			Target:      "date",
			Severity:    "error",
			Fingerprint: "bab152539a1616cb",
		},
		Reason:  "Reports need only the day",
		Ticket:  "DATA-12",
		Expires: "2026-12-31",
	}
	if got := values(file); len(got) != 3 || got[2] != want {
		t.Errorf("got %+v", got)
	}

	file.Entries[1].Set(file.Entries[1].Facts)
	file.Entries[2].Set(file.Entries[2].Facts)
	if got := file.String(); got != frozen {
		t.Errorf("written anew, it is:\n%s", got)
	}
}

// annotated has text that looks like facts and headers, in each place where TOML allows it.
const annotated = `# Ours.

# Agreed with the shop team.
[[ accept ]] # until June
'rule' = "old" # see below
"Table" = """
t"""
reason = """
table = "old" \"""
[[accept]]
# 1""""
"rule = my own" = 'C:\'
seen = [ # by ]
  ['May', "#"],
]
rows_at_risk = -1
[accept.review]
source = "mail"

[[accept]]
rule = "other"
`

func TestSetKeepsWhatPeopleAdded(t *testing.T) {
	const want = `# Ours.

# Agreed with the shop team.
[[accept]]
rule = "new"
# until June
# see below
reason = """
table = "old" \"""
[[accept]]
# 1""""
"rule = my own" = 'C:\'
seen = [ # by ]
  ['May', "#"],
]
[accept.review]
source = "mail"

[[accept]]
rule = "other"
`
	file := mustParse(t, annotated)
	if lines := []int{file.Entries[0].Line, file.Entries[1].Line}; !slices.Equal(lines, []int{4, 20}) {
		t.Errorf("the entries are on the lines %v", lines)
	}
	file.Entries[0].Set(Facts{Rule: "new"})
	if got := file.String(); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestAnnotated(t *testing.T) {
	const entry = "[[accept]]\nrule = 'r'\n"
	for text, want := range map[string]bool{
		entry:                          false,
		entry + "reason = \"\"\n\n":    false,
		"# The head.\n\n" + entry:      false,
		"[[accept]]\r\nrule = 'r'\r\n": false,
		"# Mine.\n" + entry:            true,
		entry + "table = 't' # mine":   true,
		entry + "owner = 'me'":         true,
		entry + "[accept.review]":      true,
	} {
		if got := mustParse(t, text).Entries[0].Annotated(); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestNewFileIsSorted(t *testing.T) {
	file := mustParse(t, "")
	for _, facts := range []Facts{
		{Rule: "r", Table: "b", Fingerprint: "1"},
		{Rule: "r", Table: "a", Fingerprint: "2"},
		{Rule: "r", Table: "z*"},
	} {
		entry := &Entry{}
		entry.Set(facts)
		file.Entries = append(file.Entries, entry)
	}

	const want = newHead + `

[[accept]]
rule = "r"
table = "z*"
reason = ""

[[accept]]
rule = "r"
table = "a"
fingerprint = "2"
reason = ""

[[accept]]
rule = "r"
table = "b"
fingerprint = "1"
reason = ""
`
	if got := file.String(); got != want {
		t.Errorf("got:\n%s", got)
	}
}

// A fact that factKeys lacked would be kept as an addition, and then written twice.
func TestFactKeysAreComplete(t *testing.T) {
	var tags []string
	for field := range reflect.TypeFor[Facts]().Fields() {
		tags = append(tags, strings.TrimSuffix(field.Tag.Get("toml"), ",omitempty"))
	}
	if !slices.Equal(tags, factKeys) {
		t.Errorf("Facts has the keys %q", tags)
	}
}

func TestExpired(t *testing.T) {
	lateOnFirstOfMarch := time.Date(2026, time.March, 1, 23, 0, 0, 0, time.UTC)
	for expires, want := range map[string]bool{"2026-02-28": true, "'2026-02-28'": true, "2026-03-01": false, "''": false} {
		entry := mustParse(t, "[[accept]]\nrule = 'r'\nexpires = "+expires).Entries[0]
		if got := entry.Expired(lateOnFirstOfMarch); got != want {
			t.Errorf("%s: got %v", expires, got)
		}
	}
}

func TestMistakes(t *testing.T) {
	const entry = "[[accept]]\nrule = 'r'\n"
	tests := []struct{ text, want string }{
		{"format_version = 2", "b.toml: baseline format version 2 is newer"},
		{entry + "table = ", "b.toml:3: not valid TOML"},
		{entry + "expires = 'soon'", "expires is not a date"},
		{entry + "tabel = 't'", "b.toml: unknown key accept.tabel; did you mean table?"},
		{"[[acept]]", "b.toml: unknown key acept; did you mean accept?"},
		{"[[Accept]]\nrule = 'r'", "b.toml: write Accept in lower case"},
		{"accept = [{rule = 'r'}]", "b.toml: start each entry with [[accept]] on a line of its own"},
		{entry + "[[accept]]", "b.toml:3: the entry names no rule"},
	}
	for _, test := range tests {
		_, err := Parse("b.toml", test.text)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: got %v, want %q", test.text, err, test.want)
		}
	}
}
