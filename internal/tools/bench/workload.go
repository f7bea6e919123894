//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

const (
	usualColumns = 20
	// usualDriftEvery means that one table, or partition, in so many has drifted.
	usualDriftEvery = 100
	tablesInDump    = 100
)

type side string

const (
	sourceSide side = "source"
	targetSide side = "target"
)

var sides = []side{sourceSide, targetSide}

// drift is how a target table differs from its source.
type drift int

const (
	noDrift drift = iota
	shorterText
	fewerDecimals
	missingColumn
	missingIndex
)

var drifts = []drift{shorterText, fewerDecimals, missingColumn, missingIndex}

// A table's columns, c01 and up, go round its engine's list of types.
var columnTypes = map[schema.Engine][]string{
	schema.Postgres: strings.Fields("int varchar(100) decimal(12,4) timestamptz bigint text date varchar(30)"),
	schema.MySQL:    strings.Fields("int varchar(100) decimal(12,4) datetime bigint text date varchar(30)"),
	schema.Oracle:   strings.Fields("NUMBER(9) VARCHAR2(100) NUMBER(12,4) TIMESTAMP NUMBER(18) CLOB DATE VARCHAR2(30)"),
}

const (
	// keyType is the place of the 64-bit integer in those lists.
	keyType = 4
	// These columns get the varchar(100) and the decimal.
	textColumn    = 10
	decimalColumn = 11
)

// workload is tables with a key and two indexes. On the target, one in driftEvery has the next of the drifts.
type workload struct {
	engine     schema.Engine
	tables     int
	columns    int
	driftEvery int
	// areUnlike gives each table a column whose name no other has, so that driftcheck cannot keep their columns once.
	areUnlike bool
}

func usualWorkload(engine schema.Engine, tables int) workload {
	return workload{engine: engine, tables: tables, columns: usualColumns, driftEvery: usualDriftEvery}
}

// driftedWorkload has a drift in every table.
func driftedWorkload(tables, columns int) workload {
	return workload{engine: schema.Postgres, tables: tables, columns: columns, driftEvery: 1}
}

// writeOnce makes a file unless it is there, and returns its name. A failed write shows when the file is flushed.
func writeOnce(name string, fill func(io.Writer)) string {
	if _, err := os.Stat(name); err == nil {
		return name
	}

	file := must(os.Create(name))
	buffered := bufio.NewWriter(file)
	fill(buffered)
	check(buffered.Flush())
	check(file.Close())
	return name
}

func tableName(number int) string { return fmt.Sprintf("t%06d", number) }

// file writes one side's DDL.
func (w workload) file(s side) string {
	name := fmt.Sprintf("%s-%d-%d-%d-%t-%s.sql", w.engine, w.tables, w.columns, w.driftEvery, w.areUnlike, s)
	return writeOnce(name, func(out io.Writer) {
		for number := range w.tables {
			w.writeTable(out, tableName(number), w.driftOf(s, number))
		}
	})
}

// source is one side's file as driftcheck takes it.
func (w workload) source(s side) string { return string(w.engine) + ":" + w.file(s) }

func (w workload) sources() []string { return []string{w.source(sourceSide), w.source(targetSide)} }

func (w workload) driftOf(s side, number int) drift {
	if s == sourceSide || number%w.driftEvery != 0 {
		return noDrift
	}
	return drifts[number/w.driftEvery%len(drifts)]
}

func (w workload) writeTable(out io.Writer, name string, d drift) {
	fmt.Fprintf(out, "CREATE TABLE %s (", name)
	key := "id"
	if w.areUnlike {
		key = name + "_id"
	}
	w.writeColumns(out, key, d)
	fmt.Fprintf(out, ", PRIMARY KEY (%s)", key)

	indexes := []string{"c01", "c02, c04"}
	if d == missingIndex {
		indexes = indexes[:1]
	}

	// MySQL is slow to add indexes afterwards.
	if w.engine == schema.MySQL {
		for i, columns := range indexes {
			fmt.Fprintf(out, ", KEY %s_i%d (%s)", name, i+1, columns)
		}
		fmt.Fprint(out, ");\n")
		return
	}

	fmt.Fprint(out, ");\n")
	for i, columns := range indexes {
		fmt.Fprintf(out, "CREATE INDEX %s_i%d ON %s (%s);\n", name, i+1, name, columns)
	}
}

func (w workload) writeColumns(out io.Writer, key string, d drift) {
	types := columnTypes[w.engine]
	fmt.Fprintf(out, "%s %s NOT NULL", key, types[keyType])

	for column := 1; column < w.columns; column++ {
		declared := types[(column-1)%len(types)]
		switch {
		case d == shorterText && column == textColumn:
			declared = strings.Replace(declared, "100", "50", 1)
		case d == fewerDecimals && column == decimalColumn:
			declared = strings.Replace(declared, ",4", ",2", 1)
		case d == missingColumn && column == w.columns-1:
			continue
		}
		fmt.Fprintf(out, ", c%02d %s", column, declared)
	}
}

// partitionedSources have one table, whose target lacks some partitions.
func partitionedSources(partitions int) []string {
	const width = 10

	var sources []string
	for _, s := range sides {
		path := writeOnce(fmt.Sprintf("partitions-%d-%s.sql", partitions, s), func(out io.Writer) {
			fmt.Fprintln(out, "CREATE TABLE t (id bigint PRIMARY KEY) PARTITION BY RANGE (id);")
			for n := range partitions {
				missing := s == targetSide && (n+1)%usualDriftEvery == 0
				if !missing {
					fmt.Fprintf(out, "CREATE TABLE t_%d PARTITION OF t FOR VALUES FROM (%d) TO (%d);\n", n, n*width, (n+1)*width)
				}
			}
		})
		sources = append(sources, "postgres:"+path)
	}
	return sources
}

// goldenGateFlags give parameter files that name each table on a line of its own.
func goldenGateFlags(tables int) []string {
	extract := writeOnce(fmt.Sprintf("E-%d.prm", tables), func(out io.Writer) {
		fmt.Fprint(out, "EXTRACT e\nEXTTRAIL ./dirdat/aa\n")
		for number := range tables {
			fmt.Fprintf(out, "TABLE shop.%s;\n", tableName(number))
		}
	})
	replicat := writeOnce(fmt.Sprintf("R-%d.prm", tables), func(out io.Writer) {
		fmt.Fprint(out, "REPLICAT r\n")
		for number := range tables {
			fmt.Fprintf(out, "MAP shop.%s, TARGET shop.%[1]s;\n", tableName(number))
		}
	})
	return []string{"--pipeline", extract, "--pipeline", replicat}
}

// dumpWithRows is a source with so many megabytes of rows, spread over its tables.
func dumpWithRows(engine schema.Engine, megabytes int) string {
	const bytesPerMB = 1_000_000
	batch := batchOfRows(engine)
	batchesPerTable := megabytes * bytesPerMB / tablesInDump / len(batch)

	path := writeOnce(fmt.Sprintf("dump-%s-%d.sql", engine, megabytes), func(out io.Writer) {
		for number := range tablesInDump {
			usualWorkload(engine, tablesInDump).writeTable(out, tableName(number), noDrift)
			for range batchesPerTable {
				fmt.Fprintf(out, batch, tableName(number))
			}
		}
	})
	return string(engine) + ":" + path
}

// batchOfRows is one statement as the engine's dump program writes it, with a %s for the table.
func batchOfRows(engine schema.Engine) string {
	const rows = 1500
	if engine == schema.Postgres {
		const line = "1\tit's; some text of a row\t12.5000\t2026-03-01 10:00:00+00\t\\N\n"
		return "COPY %s FROM stdin;\n" + strings.Repeat(line, rows) + "\\.\n"
	}
	const tuple = `(1,'it\'s; some text of a row',12.5000,'2026-03-01 10:00:00',NULL),`
	return "INSERT INTO %s VALUES " + strings.Repeat(tuple, rows) + "(2);\n"
}
