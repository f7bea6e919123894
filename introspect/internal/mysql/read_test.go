package mysql

import (
	"database/sql"
	"reflect"
	"slices"
	"strings"
	"testing"

	dialect "github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/internal/program/columnpool"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	mysql57   = versionOf(&schema.Catalog{Engine: schema.MySQL, Version: "5.7.44"})
	mysql8    = versionOf(&schema.Catalog{Engine: schema.MySQL, Version: "8.0.36"})
	mariaDB11 = versionOf(&schema.Catalog{Engine: schema.MariaDB, Version: "11.4.2"})
)

func newReader() *databaseReader {
	return &databaseReader{
		version:  mysql8,
		catalog:  &schema.Catalog{},
		pool:     live.Pool{},
		types:    &live.Types{Syntax: dialect.Syntax},
		database: "shop",
	}
}

// parseRow takes values with bars between them.
func parseRow(text string) row {
	var values row
	for value := range strings.SplitSeq(text, "|") {
		values = append(values, sql.RawBytes(value))
	}
	return values
}

func TestAMissingTimeOfCreationIsNoChange(t *testing.T) {
	for _, c := range []struct {
		before, recheck string
		want            bool
	}{
		{"10:00", "t|10:00|InnoDB", true},
		{"10:00", "t|10:01|InnoDB", false},
		{"10:00", "t||InnoDB", true},
		{"", "t|10:00|InnoDB", true},
		{"10:00", "t||", false},
	} {
		if got := keepsCreateTime(parseRow(c.recheck), c.before); got != c.want {
			t.Errorf("%q and then %q: got %v", c.before, c.recheck, got)
		}
	}
}

func TestDefaultSQL(t *testing.T) {
	tests := []struct {
		version                        serverVersion
		declared, printed, extra, want string
	}{
		{version: mysql8, declared: "varchar(9)", printed: "it's", want: "'it''s'"},
		{version: mysql8, declared: "varchar(20)", printed: "CURRENT_TIMESTAMP", want: "'CURRENT_TIMESTAMP'"},
		{version: mysql8, declared: "datetime", printed: "CURRENT_TIMESTAMP", extra: "DEFAULT_GENERATED", want: "CURRENT_TIMESTAMP"},
		{version: mysql8, declared: "bit(2)", printed: "b'10'", want: "b'10'"},
		{version: mysql8, declared: "varbinary(4)", printed: "0x6162", want: "'ab'"},
		{version: mysql8, declared: "varbinary(4)", printed: "0x00FF", want: "0x00FF"},
		{version: mysql57, declared: "varbinary(8)", printed: "0x6162", want: "'0x6162'"},
		{version: mysql8, declared: "text", printed: `upper(\'Ã©\')`, extra: "DEFAULT_GENERATED", want: "(upper('é'))"},
		{version: mariaDB11, declared: "varchar(9)", printed: "'a'", want: "'a'"},
	}
	for _, test := range tests {
		if got := test.version.defaultSQL(test.declared, test.printed, test.extra); got != test.want {
			t.Errorf("%s %s: got %s, want %s", test.declared, test.printed, got, test.want)
		}
	}
}

func TestApplyExtra(t *testing.T) {
	tests := map[string]schema.Column{
		"AUTO_INCREMENT":                           {Identity: schema.IdentityByDefault},
		"STORED GENERATED":                         {Stored: true},
		"ON UPDATE CURRENT_TIMESTAMP(), INVISIBLE": {Clauses: "ON UPDATE CURRENT_TIMESTAMP", Invisible: true},
		"ON UPDATE CURRENT_TIMESTAMP(3)":           {Clauses: "ON UPDATE CURRENT_TIMESTAMP(3)"},
	}
	for extra, want := range tests {
		var got schema.Column
		applyExtra(&got, extra)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", extra, got)
		}
	}
}

func TestColumnsMayComeInAnyOrder(t *testing.T) {
	var first, second schema.Table
	sorter := columnSorter{pool: columnpool.For(t.Context()), positions: map[*schema.Table][]int32{}}
	sorter.add(&first, 3, schema.Column{Name: "c"})
	sorter.add(&first, 1, schema.Column{Name: "a"})
	sorter.add(&second, 1, schema.Column{Name: "x"})
	sorter.add(&first, 2, schema.Column{Name: "b"})
	sorter.flush()

	if !reflect.DeepEqual(first.Columns, []schema.Column{{Name: "a"}, {Name: "b"}, {Name: "c"}}) || len(second.Columns) != 1 {
		t.Errorf("got %+v and %+v", first.Columns, second.Columns)
	}
}

func TestIndexPartsMayComeInAnyOrder(t *testing.T) {
	reader := newReader()
	var table schema.Table
	for _, line := range []string{"t|k|1|2|b|9|BTREE", "t|PRIMARY|0|1|id||BTREE", "t|k|1|1|a||BTREE", "t|geo|1|1|g|32|SPATIAL"} {
		reader.addIndexPart(&table, parseRow(line))
	}
	movePrimaryKey(&table)

	want := []schema.Index{
		{Name: "geo", Method: "spatial", Parts: []schema.IndexPart{{Column: "g"}}},
		{Name: "k", Parts: []schema.IndexPart{{Column: "a"}, {Column: "b", Prefix: 9}}},
	}
	if !reflect.DeepEqual(table.Indexes, want) || !slices.Equal(table.PrimaryKey().Columns, []string{"id"}) {
		t.Errorf("got %+v and %+v", table.Indexes, table.Constraints)
	}
}

func TestSubpartitionsAreCounted(t *testing.T) {
	reader := newReader()
	var table schema.Table
	reader.startPartitioning(&table, parseRow("t|p0|RANGE|a|10|HASH|b|1"))
	for _, line := range []string{"t|p0|RANGE|a|10|HASH|b|1", "t|p0|RANGE|a|10|HASH|b|2", "t|p1|RANGE|a|20|HASH|b|1"} {
		reader.addPartition(&table, parseRow(line))
	}

	got := table.Partitioning
	if len(got.Partitions) != 2 || got.Partitions[1].Name != "p1" || got.Template.Count != 2 || len(reader.catalog.Gaps) > 0 {
		t.Errorf("got %+v, with the gaps %+v", got, reader.catalog.Gaps)
	}
}

func TestQueriesAreNarrowedToTheWantedTables(t *testing.T) {
	tests := []struct {
		globs  []string
		listed map[string]*schema.Table
		filter string
		args   []any
	}{
		{filter: "table_schema = ?  AND table_type", args: []any{"shop"}},
		{globs: []string{"O*"}, filter: "AND (FALSE OR LOWER(table_name) LIKE ?)", args: []any{"shop", "o%"}},
		{globs: []string{"O*"}, listed: map[string]*schema.Table{"orders": nil}, filter: "AND table_name IN (?)", args: []any{"shop", "orders"}},
	}
	for _, test := range tests {
		reader := newReader()
		reader.request.Tables = test.globs
		reader.tables = test.listed

		text, args := reader.prepare("tables")
		if !strings.Contains(text, test.filter) || !slices.Equal(args, test.args) || strings.Count(text, "?") != len(args) {
			t.Errorf("got %s with %q", text, args)
		}
	}
}
