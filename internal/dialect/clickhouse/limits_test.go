package clickhouse

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
)

func TestRefuses(t *testing.T) {
	cat := dialecttest.Read(t, Dialect, `CREATE TABLE t (
		id Int32, kind Enum8('a' = 1), version UInt32, day Date, huge Int128, tags Array(String), note Nullable(String),
		size UInt64 ALIAS length(tags)
	) ENGINE = ReplacingMergeTree(version) ORDER BY (id, kind) TTL day + INTERVAL 1 YEAR`)
	retype := dialecttest.Retype

	dialecttest.CheckRefusals(t, Dialect, cat, map[string]dialecttest.Refusal{
		"widen the key":           {Op: retype("id", "Int64"), Reason: "key (error 524)"},
		"rename the key":          {Op: change.RenameColumn{From: "id", To: "n"}, Reason: "key (error 524)"},
		"drop the key":            {Op: change.DropColumn{Name: "id"}, Reason: "key (error 524)"},
		"add a label in the key":  {Op: retype("kind", "Enum8('a' = 1, 'b' = 2)")},
		"widen the version":       {Op: retype("version", "UInt64"), Reason: "version (error 524)"},
		"widen the TTL's date":    {Op: retype("day", "Date32")},
		"the TTL's date as text":  {Op: retype("day", "String"), Reason: "TTL"},
		"drop the TTL's date":     {Op: change.DropColumn{Name: "day"}, Reason: "TTL"},
		"drop what is read":       {Op: change.DropColumn{Name: "tags"}, Reason: "size is computed from it"},
		"drop a plain column":     {Op: change.DropColumn{Name: "note"}},
		"move into Nested":        {Op: change.RenameColumn{From: "note", To: "n.note"}, Reason: "Nested"},
		"a nullable array":        {Op: change.AlterColumn{Name: "tags", NotNull: new(false)}, Reason: "cannot be Nullable"},
		"forbid NULL":             {Op: change.AlterColumn{Name: "note", NotNull: new(true)}, Reason: "only with a DEFAULT"},
		"a wide integer to money": {Op: retype("huge", "Decimal(76, 2)"), Reason: "error 70"},
		"parse text":              {Op: retype("note", "Int64"), Reason: "unreadable"},
	})
}
