//go:build linux

package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

var columnTypes = map[schema.Engine][]string{
	schema.Postgres: strings.Fields("int varchar(100) decimal(12,4) timestamptz bigint text date varchar(30)"),
	schema.MySQL:    strings.Fields("int varchar(100) decimal(12,4) datetime bigint text date varchar(30)"),
	schema.Oracle:   strings.Fields("NUMBER(9) VARCHAR2(100) NUMBER(12,4) TIMESTAMP NUMBER(18) CLOB DATE VARCHAR2(30)"),
}

// workload is tables with a key and two indexes. On the target, one in driftEvery has one of four drifts.
type workload struct {
	engine                      schema.Engine
	tables, columns, driftEvery int
}

func usual(engine schema.Engine, tables int) workload { return workload{engine, tables, 20, 100} }

// write makes a file once.
func write(name string, fill func(w *bufio.Writer)) string {
	if _, err := os.Stat(name); err != nil {
		file := must(os.Create(name))
		w := bufio.NewWriter(file)
		fill(w)
		check(w.Flush())
		check(file.Close())
	}
	return name
}

// files returns the DDL of the source and of the target.
func (l workload) files() (paths []string) {
	for _, side := range []string{"source", "target"} {
		paths = append(paths, write(fmt.Sprintf("%s-%d-%d-%d-%s.sql", l.engine, l.tables, l.columns, l.driftEvery, side), func(w *bufio.Writer) {
			for n := range l.tables {
				drift := -1
				if side == "target" && n%l.driftEvery == 0 {
					drift = n / l.driftEvery % 4
				}
				l.table(w, fmt.Sprintf("t%06d", n), drift)
			}
		}))
	}
	return paths
}

// sources names the files with their engine.
func (l workload) sources() []string {
	paths := l.files()
	return []string{string(l.engine) + ":" + paths[0], string(l.engine) + ":" + paths[1]}
}

func (l workload) table(w *bufio.Writer, name string, drift int) {
	types := columnTypes[l.engine]
	fmt.Fprintf(w, "CREATE TABLE %s (id %s NOT NULL", name, types[4])
	for i := 1; i < l.columns; i++ {
		declared := types[(i-1)%len(types)]
		switch {
		case drift == 0 && i == 10:
			declared = strings.Replace(declared, "100", "50", 1)
		case drift == 1 && i == 11:
			declared = strings.Replace(declared, ",4", ",2", 1)
		case drift == 2 && i == l.columns-1:
			continue
		}
		fmt.Fprintf(w, ", c%02d %s", i, declared)
	}
	indexes := []string{"c01", "c02, c04"}
	if drift == 3 {
		indexes = indexes[:1]
	}
	var inside, after string
	for i, columns := range indexes {
		if l.engine == schema.MySQL { // which is slow to add them afterwards
			inside += fmt.Sprintf(", KEY %s_i%d (%s)", name, i+1, columns)
		} else {
			after += fmt.Sprintf("CREATE INDEX %s_i%d ON %[1]s (%[3]s);\n", name, i+1, columns)
		}
	}
	fmt.Fprintf(w, ", PRIMARY KEY (id)%s);\n%s", inside, after)
}

// partitioned is one table, whose target lacks one partition in a hundred.
func partitioned(partitions int) (sources []string) {
	for _, side := range []string{"source", "target"} {
		sources = append(sources, "postgres:"+write(fmt.Sprintf("partitions-%d-%s.sql", partitions, side), func(w *bufio.Writer) {
			fmt.Fprintln(w, "CREATE TABLE t (id bigint PRIMARY KEY) PARTITION BY RANGE (id);")
			for n := range partitions {
				if side == "source" || n%100 != 99 {
					fmt.Fprintf(w, "CREATE TABLE t_%d PARTITION OF t FOR VALUES FROM (%d) TO (%d);\n", n, n*10, n*10+10)
				}
			}
		}))
	}
	return sources
}

// parameterFiles name each table on a line of its own.
func parameterFiles(tables int) (flags []string) {
	for _, file := range [][2]string{{"EXTRACT e\nEXTTRAIL ./dirdat/aa", "TABLE shop.t%06d;\n"}, {"REPLICAT r", "MAP shop.t%06d, TARGET shop.t%06[1]d;\n"}} {
		flags = append(flags, "--pipeline", write(fmt.Sprintf("%.1s-%d.prm", file[0], tables), func(w *bufio.Writer) {
			fmt.Fprintln(w, file[0])
			for n := range tables {
				fmt.Fprintf(w, file[1], n)
			}
		}))
	}
	return flags
}

// dumpWithRows is a hundred tables and so many megabytes of rows, as the engine's dump program writes them.
func dumpWithRows(engine schema.Engine, megabytes int) string {
	rows := "INSERT INTO %s VALUES " + strings.Repeat(`(1,'it\'s; some text of a row',12.5000,'2026-03-01 10:00:00',NULL),`, 1500) + "(2);\n"
	if engine == schema.Postgres {
		rows = "COPY %s FROM stdin;\n" + strings.Repeat("1\tit's; some text of a row\t12.5000\t2026-03-01 10:00:00+00\t\\N\n", 1500) + "\\.\n"
	}
	return string(engine) + ":" + write(fmt.Sprintf("dump-%s-%d.sql", engine, megabytes), func(w *bufio.Writer) {
		for n := range 100 {
			name := fmt.Sprintf("t%06d", n)
			usual(engine, 100).table(w, name, -1)
			for range megabytes * 10_000 / len(rows) {
				fmt.Fprintf(w, rows, name)
			}
		}
	})
}
