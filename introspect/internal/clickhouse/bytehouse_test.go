package clickhouse_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect"
	"github.com/driftcheck/driftcheck/schema"
)

// Pieces of tables as ByteHouse prints them, in its editions CE and CDW.
const (
	columns   = "(`id` Int32, `month` Int32, `note` LowCardinality(Nullable(String)), `ver` UInt64) "
	ceEngine  = "ENGINE = HaUniqueMergeTree('/clickhouse/{shard}/t', '{replica}', ver) "
	cdwEngine = "ENGINE = CnchMergeTree(ver) "
	byMonth   = "PARTITION BY month ORDER BY month UNIQUE KEY id "
)

// problemsWith compares a MySQL table that has the key id with one that is read from ByteHouse.
func problemsWith(t *testing.T, definition string) []diff.Finding {
	t.Helper()
	const sourceDDL = "CREATE TABLE t (id int PRIMARY KEY, month int NOT NULL, note varchar(9));"
	source, err := introspect.Load(t.Context(), introspect.Source{Location: "mysql:-", Stdin: strings.NewReader(sourceDDL)})
	if err != nil {
		t.Fatal(err)
	}
	server := &standIn{tables: []tableRow{table("t", "CREATE TABLE ods.t "+definition)}}

	report, err := diff.Compare(source, server.mustRead(t, schema.ByteHouse), diff.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(report.Findings, func(finding diff.Finding) bool { return finding.Severity == diff.Info })
}

func TestByteHouseKeysThatWork(t *testing.T) {
	definitions := map[string]string{
		"CE": columns + ceEngine + byMonth + "SETTINGS partition_level_unique_keys = 0, index_granularity = 8192",
		"CDW": columns + cdwEngine +
			"PARTITION BY month CLUSTER BY id INTO 4 BUCKETS ORDER BY month UNIQUE KEY id SETTINGS partition_level_unique_keys = 0",
		"MySQL dialect": "(`id` Int32 NOT NULL, `month` Int32 NOT NULL, `note` LowCardinality(String NULL), CONSTRAINT u UNIQUE (id)) " +
			"ENGINE = CnchMergeTree ORDER BY tuple(id) UNIQUE KEY tuple(id) SETTINGS allow_nullable_key = 1",
	}
	for name, definition := range definitions {
		if found := problemsWith(t, definition); len(found) > 0 {
			t.Errorf("%s: found %+v", name, found)
		}
	}
}

func TestByteHouseKeysThatNeedARebuild(t *testing.T) {
	tests := map[string]struct{ definition, says, rebuiltAs string }{
		"CE, per partition": {
			definition: columns + ceEngine + byMonth + "SETTINGS index_granularity = 8192",
			says:       "only within a partition",
			rebuiltAs:  "HaUniqueMergeTree(",
		},
		"CE, no key": {
			definition: columns + "ENGINE = HaMergeTree('/clickhouse/{shard}/t', '{replica}') ORDER BY id",
			says:       "only appends",
			rebuiltAs:  "HaUniqueMergeTree(",
		},
		"CDW, per partition": {
			definition: columns + cdwEngine + byMonth,
			says:       "only within a partition",
			rebuiltAs:  "CnchMergeTree",
		},
		"CDW, a wrong key": {
			definition: columns + cdwEngine + "ORDER BY id UNIQUE KEY (id, month)",
			says:       "leaves the old row",
			rebuiltAs:  "CnchMergeTree",
		},
		"MySQL dialect, no key": {
			definition: "(`id` Int32 NOT NULL, `month` Int32 NOT NULL, `note` String NULL) ENGINE = CnchMergeTree ORDER BY tuple() UNIQUE KEY tuple()",
			says:       "only appends",
			rebuiltAs:  "CnchMergeTree",
		},
	}
	for name, test := range tests {
		rebuilds := func(step diff.Step) bool {
			return strings.Contains(step.Run, test.rebuiltAs) && strings.HasSuffix(step.Run, "UNIQUE KEY (`id`)")
		}
		found := problemsWith(t, test.definition)
		if len(found) != 1 || !strings.Contains(found[0].Message, test.says) || !slices.ContainsFunc(found[0].Fix, rebuilds) {
			t.Errorf("%s: found %+v", name, found)
		}
	}
}
