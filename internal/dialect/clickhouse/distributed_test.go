package clickhouse

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/test/dialecttest"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	localDDL = "CREATE TABLE db.local (id Int64, amount Int16, note String) ENGINE = ReplacingMergeTree ORDER BY id;"
	frontDDL = "CREATE TABLE db.front (id Int32, amount Int32, note Nullable(String), extra Int8) " +
		"ENGINE = Distributed(main, db, local, id);"
)

func TestADistributedTableIsTheNarrowerOfTheTwo(t *testing.T) {
	cat := dialecttest.Read(t, Dialect, localDDL+frontDDL)
	followDistributed(cat)
	front := cat.Tables[1]

	const want = "Int32, Int16, String"
	if got := dialect.JoinEach(front.Columns, ", ", fullType); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if front.Storage != "ReplacingMergeTree" || front.Layout.Rows != schema.Replaces || len(cat.Gaps) > 0 {
		t.Errorf("got %s with %+v, and the gaps %+v", front.Storage, front.Layout, cat.Gaps)
	}
	if local := cat.Tables[0].Layout; local.Cluster != "" {
		t.Errorf("the local table changed: %+v", local)
	}
}

func TestALocalTableThatWasNotReadIsOneGap(t *testing.T) {
	namesake := "CREATE TABLE other.local (id Int64) ENGINE = MergeTree ORDER BY id;"
	cat := dialecttest.Read(t, Dialect, namesake+frontDDL)
	followDistributed(cat)
	followDistributed(cat)

	if len(cat.Gaps) != 1 || cat.Gaps[0].Table.Name != "front" {
		t.Errorf("got %+v", cat.Gaps)
	}
}

func TestTheLocalTableIsAlteredFirst(t *testing.T) {
	cat := dialecttest.Read(t, Dialect, localDDL+frontDDL)
	followDistributed(cat)
	onBoth := func(action string) []string {
		return []string{
			"ALTER TABLE `db`.`local` ON CLUSTER 'main' " + action,
			"ALTER TABLE `db`.`front` ON CLUSTER 'main' " + action,
		}
	}

	dialecttest.CheckRenderings(t, Dialect, cat, map[string]dialecttest.Rendering{
		"drop":   {Op: change.DropColumn{Name: "note"}, SQL: onBoth("DROP COLUMN `note`"), Hazard: dialect.Destroys},
		"rename": {Op: change.RenameColumn{From: "note", To: "text"}, SQL: onBoth("RENAME COLUMN `note` TO `text`")},
		"modify": {Op: dialecttest.Retype("amount", "Int64"), SQL: onBoth("MODIFY COLUMN `amount` Int64")},
	})
}
