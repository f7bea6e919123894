package change

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/schema"
)

func partitionedBy(method schema.PartitionMethod, partitions []schema.Partition) *schema.Partitioning {
	return &schema.Partitioning{Method: method, Key: catalog.Parts([]string{"k"}, nil), Partitions: partitions}
}

func byRange(partitions ...schema.Partition) *schema.Partitioning {
	return partitionedBy(schema.ByRange, partitions)
}

func byList(partitions ...schema.Partition) *schema.Partitioning {
	return partitionedBy(schema.ByList, partitions)
}

func below(name, bound string) schema.Partition {
	return schema.Partition{Name: name, To: []string{bound}}
}

func listing(name string, values ...string) schema.Partition {
	partition := schema.Partition{Name: name}
	for _, value := range values {
		partition.Values = append(partition.Values, []string{value})
	}
	return partition
}

func partitioned(partitioning *schema.Partitioning) []Change {
	return []Change{create("t", "k"), on("t", SetPartitioning{Partitioning: partitioning})}
}

// level is the outline of a partitioning on k.
func level(method, rest string) string {
	return "{method:" + method + " key:[{column:k}] " + rest + "}"
}

func tableWith(method, rest string) string {
	return "t(k) partitioning:" + level(method, rest)
}

func TestPartitions(t *testing.T) {
	ranges := partitioned(byRange(below("p1", "10"), below("p2", "20")))
	lists := partitioned(byList(listing("p1", "1", "2", "3")))
	hashes := partitioned(&schema.Partitioning{Method: schema.ByHash, Key: byRange().Key, Count: 2})
	repartition := func(old []string, added ...schema.Partition) []Change {
		return []Change{on("t", Repartition{Old: old, New: added})}
	}

	runCases(t, []editCase{
		{
			name:    "add and drop",
			given:   ranges,
			changes: []Change{on("t", AddPartition{Partition: below("p3", "30")}), on("t", DropPartition{Name: "P1"})},
			want:    tableWith("range", "partitions:[{name:p2 to:[20]} {name:p3 to:[30]}]"),
		},
		{name: "add twice", given: ranges, changes: []Change{on("t", AddPartition{Partition: below("p1", "30")})}, wantErr: "t: partition p1 already exists"},
		{name: "remove all", given: ranges, changes: []Change{on("t", SetPartitioning{})}, want: "t(k)"},
		{
			name:    "a name that the engine may have made",
			given:   partitioned(byRange()),
			changes: []Change{on("t", SetInterval{Interval: "10"}), on("t", DropPartition{Name: "SYS_P1"})},
			want:    tableWith("range", "interval:10"),
		},
		{name: "more hashes", given: hashes, changes: []Change{on("t", AddPartition{}), on("t", ResizeHash{By: 2})}, want: tableWith("hash", "count:5")},
		{name: "one hash is left", given: hashes, changes: []Change{on("t", ResizeHash{By: -9})}, want: tableWith("hash", "count:1")},
		{
			name:  "values",
			given: lists,
			changes: []Change{
				on("t", AlterValues{Name: "p1", Values: [][]string{{"3"}, {"4"}}}),
				on("t", AlterValues{Name: "p1", Values: [][]string{{"1"}}, Drop: true}),
			},
			want: tableWith("list", "partitions:[{name:p1 values:[[2] [3] [4]]}]"),
		},
		{
			name:    "split a range",
			given:   ranges,
			changes: repartition([]string{"p1"}, below("low", "5"), schema.Partition{Name: "high"}),
			want:    tableWith("range", "partitions:[{name:low to:[5]} {name:high to:[10]} {name:p2 to:[20]}]"),
		},
		{
			name:    "merge ranges",
			given:   ranges,
			changes: repartition([]string{"p1", "p2"}, schema.Partition{Name: "all"}),
			want:    tableWith("range", "partitions:[{name:all to:[20]}]"),
		},
		{
			name:    "split a list",
			given:   lists,
			changes: repartition([]string{"p1"}, listing("two", "2"), listing("rest")),
			want:    tableWith("list", "partitions:[{name:two values:[[2]]} {name:rest values:[[1] [3]]}]"),
		},
		{
			name:    "merge into the default",
			given:   partitioned(byList(listing("p1", "1"), schema.Partition{Name: "other", Default: true})),
			changes: repartition([]string{"p1", "other"}, listing("all")),
			want:    tableWith("list", "partitions:[{name:all default:true}]"),
		},
		{
			name:    "exchange with no table",
			given:   ranges,
			changes: []Change{on("t", ExchangePartition{Name: "p1", With: named("u")})},
			wantErr: "t: there is no table u",
		},
	})
}

func TestPartitionErrors(t *testing.T) {
	naming := []Op{
		DropPartition{Name: "z"},
		Truncate{Partitions: []string{"z"}},
		AlterValues{Name: "z"},
		AddPartition{Parent: "z"},
		Repartition{Old: []string{"z"}},
		ExchangePartition{Name: "z", With: named("t")},
	}
	var cases []editCase
	for _, op := range naming {
		cases = append(cases, editCase{
			name:    "no such partition",
			given:   partitioned(byRange(below("p1", "10"))),
			changes: []Change{on("t", op)},
			wantErr: "t: there is no partition z",
		})
	}
	for _, op := range append(naming, SetInterval{}, ResizeHash{}) {
		cases = append(cases, editCase{
			name:    "not partitioned",
			changes: []Change{create("t"), on("t", op)},
			wantErr: "t: the table is not partitioned",
		})
	}
	runCases(t, cases)
}

func TestSubpartitions(t *testing.T) {
	composite := byRange(below("p1", "10"))
	composite.Template = byList(listing("s1", "1"))
	template := " template:" + level("list", "partitions:[{name:s1 values:[[1]]}]")
	listed := below("p2", "20")
	listed.Sub = &schema.Partitioning{Partitions: []schema.Partition{listing("s2", "2")}}
	addSubpartition := on("t", AddPartition{Parent: "p1", Partition: listing("s2", "2")})

	runCases(t, []editCase{
		{
			name:    "one more than the template has",
			given:   partitioned(composite),
			changes: []Change{addSubpartition},
			want: tableWith("range",
				"partitions:[{name:p1 to:[10] sub:"+level("list", "partitions:[{name:s1 values:[[1]]} {name:s2 values:[[2]]}]")+"}]"+template),
		},
		{
			name:    "listed with a new partition, and kept by a rename",
			given:   partitioned(composite),
			changes: []Change{on("t", AddPartition{Partition: listed}), on("t", Repartition{Old: []string{"p2"}, New: []schema.Partition{{Name: "q"}}})},
			want: tableWith("range",
				"partitions:[{name:p1 to:[10]} {name:q to:[20] sub:"+level("list", "partitions:[{name:s2 values:[[2]]}]")+"}]"+template),
		},
		{
			name:    "below one of the template's own, which must not come to contain itself",
			given:   partitioned(composite),
			changes: []Change{on("t", AddPartition{Parent: "s1", Partition: listing("s2", "2")})},
			want: tableWith("range", "partitions:[{name:p1 to:[10]}] template:"+level("list",
				"partitions:[{name:s1 values:[[1]] sub:"+level("list", "partitions:[{name:s1 values:[[1]]} {name:s2 values:[[2]]}]")+"}]")),
		},
		{
			name:    "no template",
			given:   partitioned(byRange(below("p1", "10"))),
			changes: []Change{addSubpartition},
			wantErr: "t: the table has no subpartitions",
		},
	})
}

func TestPartitionsThatAreTables(t *testing.T) {
	attach := func(child string) Change { return on("t", Attach{Child: named(child), Partition: below("", "20")}) }
	createChild := on("t", Attach{Child: named("t1"), Partition: below("", "10"), Create: true})
	given := append(partitioned(byRange()), createChild)

	cases := []editCase{
		{
			name:    "altered by its own name",
			changes: []Change{on("t1", SetTable{Unlogged: new(true)}), on("t1", RenameTable{To: named("old.first")}), on("t", RenameTable{To: named("s.t")})},
			want:    "s." + tableWith("range", "partitions:[{name:first schema:old to:[10] unlogged:true}]"),
		},
		{
			name:    "one attached and one dropped",
			changes: []Change{create("t2", "k"), attach("t2"), on("t1", DropTable{})},
			want:    tableWith("range", "partitions:[{name:t2 to:[20]}]"),
		},
		{
			name:    "a foreign table",
			changes: []Change{on("far", Declare{}), attach("far")},
			want:    tableWith("range", "partitions:[{name:t1 to:[10]} {name:far to:[20]}]"),
		},
		{
			name:    "detached with its parent's columns",
			changes: []Change{on("t", AddColumn{Column: intColumn("n")}), on("t", Detach{Child: named("t1")}), on("t", DropTable{})},
			want:    "t1(k, n)",
		},
		{name: "dropped with its parent", changes: []Change{on("t", DropTable{}), create("t1")}, want: "t1()"},
		{name: "created twice", changes: []Change{createChild}, wantErr: "table t1 already exists"},
		{name: "attached twice", changes: []Change{attach("t1")}, wantErr: "t1 is a partition already"},
		{name: "attached to itself", changes: []Change{attach("t")}, wantErr: "a table cannot be a partition of itself"},
		{name: "no child", changes: []Change{attach("z")}, wantErr: "there is no table z"},
		{name: "no parent", changes: []Change{on("z", Attach{})}, wantErr: "there is no table z"},
		{name: "a plain parent", changes: []Change{on("t1", Attach{})}, wantErr: "the table is not partitioned"},
		{name: "not attached", changes: []Change{create("u"), on("t", Detach{Child: named("u")})}, wantErr: "there is no partition u"},
	}
	for i := range cases {
		cases[i].engine = postgres
		cases[i].given = given
	}
	runCases(t, cases)

	editor := NewEditor(build(t, postgres, given...), postgres)
	if got := outlineTable(editor.Subject(on("t1", Truncate{}))); got != tableWith("range", "partitions:[{name:t1 to:[10]}]") {
		t.Errorf("the subject of a change to a partition is %s", got)
	}
}
