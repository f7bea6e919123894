package clickhouse_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

func TestByteHouseKeys(t *testing.T) {
	const columns = "(`id` Int32, `month` Int32, `note` LowCardinality(Nullable(String)), `ver` UInt64) "
	const ce, cdw = "ENGINE = HaUniqueMergeTree('/clickhouse/{shard}/t', '{replica}', ver) ", "ENGINE = CnchMergeTree(ver) "
	const byMonth = "PARTITION BY month ORDER BY month UNIQUE KEY id "
	source, err := introspect.Load(t.Context(), introspect.Source{Location: "mysql:-",
		Stdin: strings.NewReader("CREATE TABLE t (id int PRIMARY KEY, month int NOT NULL, note varchar(9));")})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ definition, says, rebuiltAs string }{
		"CE, per partition":  {columns + ce + byMonth + "SETTINGS index_granularity = 8192", "only within a partition", "HaUniqueMergeTree("},
		"CE, per table":      {columns + ce + byMonth + "SETTINGS partition_level_unique_keys = 0, index_granularity = 8192", "", ""},
		"CE, no key":         {columns + "ENGINE = HaMergeTree('/clickhouse/{shard}/t', '{replica}') ORDER BY id", "only appends", "HaUniqueMergeTree("},
		"CDW, per partition": {columns + cdw + byMonth, "only within a partition", "CnchMergeTree"},
		"CDW, per table":     {columns + cdw + "PARTITION BY month CLUSTER BY id INTO 4 BUCKETS ORDER BY month UNIQUE KEY id SETTINGS partition_level_unique_keys = 0", "", ""},
		"CDW, a wrong key":   {columns + cdw + "ORDER BY id UNIQUE KEY (id, month)", "leaves the old row", "CnchMergeTree"},
		"MySQL dialect": {"(`id` Int32 NOT NULL, `month` Int32 NOT NULL, `note` LowCardinality(String NULL), CONSTRAINT u UNIQUE (id)) " +
			"ENGINE = CnchMergeTree ORDER BY tuple(id) UNIQUE KEY tuple(id) SETTINGS allow_nullable_key = 1", "", ""},
		"MySQL dialect, no key": {"(`id` Int32 NOT NULL, `month` Int32 NOT NULL, `note` String NULL) ENGINE = CnchMergeTree ORDER BY tuple() UNIQUE KEY tuple()", "only appends", "CnchMergeTree"},
	} {
		t.Run(name, func(t *testing.T) {
			target, err := (&standIn{tables: [][2]string{{"t", "CREATE TABLE ods.t " + c.definition}}}).read(t.Context(), t, schema.ByteHouse)
			if err != nil {
				t.Fatal(err)
			}
			r, err := diff.Compare(source, target, diff.Options{})
			if err != nil {
				t.Fatal(err)
			}
			found := slices.DeleteFunc(r.Findings, func(f diff.Finding) bool { return f.Severity == diff.Info })
			if c.says == "" && len(found) == 0 {
				return
			}
			rebuilds := func(s diff.Step) bool {
				return strings.Contains(s.Run, c.rebuiltAs) && strings.HasSuffix(s.Run, "UNIQUE KEY (`id`)")
			}
			if c.says == "" || len(found) != 1 || !strings.Contains(found[0].Message, c.says) || !slices.ContainsFunc(found[0].Fix, rebuilds) {
				t.Errorf("found %+v", found)
			}
		})
	}
}
