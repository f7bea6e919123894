package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

type fileSet map[string]string

// chain is files that each include the next, so many times.
func chain(extension, include string, depth, times int) fileSet {
	files := fileSet{fmt.Sprint(depth, extension): "\n"}
	for i := range depth {
		files[fmt.Sprint(i, extension)] = strings.Repeat(fmt.Sprintf(include, i+1), times)
	}
	return files
}

func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func gzipped(piece string, times int) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(piece)) // a buffer takes every write
	_ = w.Close()
	return strings.Repeat(packed.String(), times)
}

func nested(open, inner, end string) string {
	return strings.Repeat(open, 500_000) + inner + strings.Repeat(end, 500_000)
}

func TestPastALimitTheRefusalIsQuick(t *testing.T) {
	const (
		table     = "CREATE TABLE shop.aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa (id int PRIMARY KEY);\n"
		piped     = "compare mysql:t.sql mysql:t.sql --pipeline "
		replicat  = "compare oracle:t.sql oracle:t.sql --pipeline r.prm"
		connector = "connector.class=io.debezium.connector.mysql.MySqlConnector\n"
		flink     = "source: {type: mysql, tables: shop.\\.*}\nsink: {type: doris}\n"
		mebibyte  = 1 << 20
	)
	one := func(name string, parts ...string) func() fileSet {
		return func() fileSet { return fileSet{name: strings.Join(parts, "")} }
	}
	long := func(name, head, piece string, times int) func() fileSet {
		return func() fileSet { return fileSet{name: head + strings.Repeat(piece, times)} }
	}
	included := func(name, head string, files fileSet) func() fileSet {
		files[name] = head
		return func() fileSet { return files }
	}
	aliases := "a0: &a0 [x, x]\n" + numbered(40, "a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d]\n")

	tests := []struct {
		name, args, says string
		// files is called only for the test that runs, since some are large.
		files func() fileSet
	}{
		{"literal", "check mysql:x.sql", "limit of 64 MiB", long("x.sql", "CREATE TABLE t (a int) COMMENT '", "x", 70*mebibyte)},
		{"statement", "check mysql:x.sql", `x.sql:2.*limit of 64 MiB`, long("x.sql", table+"CREATE TABLE t (a int", ",a", 3*mebibyte)},
		{"brackets", "check postgres:x.sql", `x.sql:2.*limit of 10000`, one("x.sql", table, "CREATE TABLE t (a int CHECK ", nested("(", "a > 0", ")"), ");")},
		{"types", "compare mysql:t.sql clickhouse:x.sql", `x.sql:1.*(50|200)`, one("x.sql", "CREATE TABLE t (a ", strings.Repeat("Array(", 999), "Int8", strings.Repeat(")", 999), ") ENGINE = Log;")},
		{"hash partitions", "compare oracle:x.sql postgres:t.sql -f sql", `x.sql:1.*limit`, one("x.sql", "CREATE TABLE shop.t (a int PRIMARY KEY) PARTITION BY HASH (a) PARTITIONS 2000000000;")},
		{"script depth", "check oracle:0.sql", "limit of 20", included("0.sql", "@1.sql\n", chain(".sql", "@%d.sql\n", 30, 1))},
		{"obey depth", replicat, "limit of 20", included("r.prm", "REPLICAT r\nOBEY 0.oby\n", chain(".oby", "OBEY %d.oby\n", 30, 1))},
		{"obey breadth", replicat, "limit of", included("r.prm", "REPLICAT r\nOBEY 0.oby\n", chain(".oby", "OBEY %d.oby\n", 15, 10))},
		{"macros", replicat, `r.prm:\d+.*expand past the limit`, one("r.prm", "REPLICAT r\nMACRO #m0 BEGIN x END;\n",
			numbered(15, "MACRO #m%[2]d BEGIN"+strings.Repeat(" #m%[1]d()", 10)+" END;\n"), "#m15()\n")},
		{"parameter brackets", replicat, `r.prm:2`, one("r.prm", "REPLICAT r\nMAP shop.*, TARGET shop.*, COLMAP ", nested("(", "a", ""), ";")},
		{"whole file", replicat, "r.prm is larger than the limit of 64 MiB", long("r.prm", "REPLICAT r\n", "\n", 70*mebibyte)},
		{"pattern", piped + "c.properties", "limit of 250ms", one("c.properties", connector, "table.include.list=shop.(a+)+b")},
		{"glob", "check mysql:t.sql --table " + strings.Repeat("*a", 40) + "b", "no table", one("x")},
		{"gzip", "compare mysql:t.sql iceberg:v1.gz.metadata.json", "limit of 128 MiB", one("v1.gz.metadata.json", gzipped(strings.Repeat(" ", 8*mebibyte), 1000))},
		{"collected output", "check x.lst.gz", "x.lst.gz.*limit of 384 MiB; collect fewer", one("x.lst.gz",
			gzipped("dc:begin postgres 1 2026-02-03T03:00:00Z;\n", 1), gzipped(strings.Repeat("dc:row 28;\n", mebibyte), 1000))},
		{"saved status", "diagnose s.json", "s.json.*limit of 64 MiB", long("s.json", `{"connector": {"state": "`, "x", 70*mebibyte)},
		{"status depth", "diagnose s.json", "s.json", one("s.json", `{"connector": {"state": `, nested("[", "", "]"), "}}")},
		{"log line", "diagnose x.log.gz", "x.log.gz is no log", one("x.log.gz", gzipped(strings.Repeat("x", 8*mebibyte), 200))},
		{"reply depth", "check oracle:t.sql -p r.json", "r.json", one("r.json", `{"$schema": "api:standardResponse", "response": `, nested("[", "", "]"), "}")},
		{"dms depth", piped + "m.json", "m.json", one("m.json", `{"rules": [{"rule-type": "selection", "filters": `, nested("[", "", "]"), "}]}")},
		{"flink aliases", piped + "p.yaml", "p.yaml", one("p.yaml", flink, aliases, "route: [{source-table: *a40}]\n")},
		{"strimzi aliases", piped + "c.yaml", "c.yaml", one("c.yaml", aliases, "spec:\n  class: io.debezium.connector.mysql.MySqlConnector\n  config: {table.include.list: *a40}\n")},
		{"yaml depth", piped + "p.yaml", "p.yaml", one("p.yaml", flink, "route: ", nested("[", "", "]"))},
		{"json depth", piped + "c.json", "c.json", one("c.json", `{"connector.class": `, nested("[", "", "]"), "}")},
		{"snapshot depth", "check s.json", "s.json", one("s.json", `{"format_version": 1, "engine": "mysql", "tables": [{"name": "t", "partitioning": `,
			nested(`{"template":`, "{}", "}"), "}]}")},
		{"toml depth", "check mysql:t.sql", "driftcheck.toml", one("driftcheck.toml", "exclude = ", nested("[", "", "]"))},
		{"toml key", "check mysql:t.sql", "driftcheck.toml:1.*limit", one("driftcheck.toml", nested("a.", "a", ""), " = 1")},
		{"baseline depth", "check mysql:t.sql --baseline b.toml", "b.toml", one("b.toml", "x = ", nested("{a=", "1", "}"))},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			command := program(t, strings.Fields(test.args)...)
			writeFile(t, filepath.Join(command.Dir, "t.sql"), table)
			for name, text := range test.files() {
				writeFile(t, filepath.Join(command.Dir, name), text)
			}
			wantQuickRefusal(t, command, regexp.MustCompile(test.says))
		})
	}
}

func wantQuickRefusal(t *testing.T, command *exec.Cmd, says *regexp.Regexp) {
	const (
		mostTime      = 30 * time.Second
		mostMebibytes = 1024
		mostOutput    = 10_000
	)
	limit := time.AfterFunc(mostTime, func() { _ = command.Process.Kill() }) // it may have just ended
	defer limit.Stop()
	output, _ := command.CombinedOutput() // its exit code is judged below

	code := command.ProcessState.ExitCode()
	said := strings.Join(strings.Fields(string(output)), " ")
	refused := code >= exitFindings && !strings.Contains(said, "goroutine")
	if !refused || !says.MatchString(said) || len(said) > mostOutput {
		t.Errorf("exit %d, and no short refusal with %q in: %.900s", code, says, said)
	}

	peakKibibytes := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if peak := peakKibibytes / 1024; peak > mostMebibytes {
		t.Errorf("it took %d MiB", peak)
	}
}
