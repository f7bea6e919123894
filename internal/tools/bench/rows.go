//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

// rowProfile is how an engine makes and sends the table of sales, whose rows have about 170 bytes. Both get the same values.
type rowProfile struct {
	options []string
	// fill takes the thousands of rows.
	fill  string
	floor string
}

var rowProfiles = map[schema.Engine]rowProfile{
	schema.Postgres: {
		options: []string{"--shared_buffers=2GB", "--max_wal_size=20GB"},
		fill: `CREATE UNLOGGED TABLE sale (id bigint NOT NULL, customer int NOT NULL, amount numeric(12,2), quantity smallint,
			  code varchar(32) NOT NULL, note varchar(200), sold_at timestamp NOT NULL, due date, weight float8, state varchar(10));
			INSERT INTO sale SELECT id, mod(id, 50021), mod(37 * id, 1000003) * 0.01, mod(id, 99), md5(id::text),
			  CASE mod(id, 7) WHEN 0 THEN NULL ELSE concat('订单 ', md5((id + 1)::text), md5((id + 2)::text)) END,
			  '2026-01-01'::timestamp + id * '1000001 microseconds'::interval, '2026-01-01'::date + mod(id, 365)::int,
			  mod(id, 4096) * 0.125, split_part('new paid sent', ' ', mod(id, 3)::int + 1)
			FROM generate_series(1, %d * 1000::bigint) AS id;
			ALTER TABLE sale ADD PRIMARY KEY (id);
			VACUUM (FREEZE, ANALYZE) sale;`,
		floor: "COPY sale TO STDOUT",
	},
	schema.MySQL: {
		options: []string{"--innodb-buffer-pool-size=2G", "--innodb-redo-log-capacity=2G"},
		fill: `CREATE TABLE sale (id bigint PRIMARY KEY, customer int NOT NULL, amount decimal(12,2), quantity smallint,
			  code varchar(32) NOT NULL, note varchar(200), sold_at datetime(6) NOT NULL, due date, weight double, state varchar(10));
			SET sql_log_bin = 0, cte_max_recursion_depth = 10000000;
			INSERT INTO sale WITH RECURSIVE ids (id) AS (SELECT CAST(1 AS SIGNED) UNION ALL SELECT id + 1 FROM ids WHERE id < %d * 1000)
			SELECT id, MOD(id, 50021), MOD(37 * id, 1000003) * 0.01, MOD(id, 99), MD5(id),
			  CASE MOD(id, 7) WHEN 0 THEN NULL ELSE CONCAT('订单 ', MD5(id + 1), MD5(id + 2)) END,
			  TIMESTAMPADD(MICROSECOND, id * 1000001, '2026-01-01'), ADDDATE('2026-01-01', MOD(id, 365)),
			  MOD(id, 4096) * 0.125, ELT(MOD(id, 3) + 1, 'new', 'paid', 'sent')
			FROM ids;`,
		floor: "SELECT * FROM sale",
	},
}

// salesPair is two tables of sales, of which ten rows differ.
type salesPair struct{ source, target dbtest.Database }

func loadSales(engine schema.Engine, rows int) salesPair {
	bin, install := dbtest.Locate(engine)
	if bin == "" {
		panic(install)
	}
	profile := rowProfiles[engine]
	server := must(dbtest.New(engine, bin, profile.options...))
	p := salesPair{source: createDatabase(server, sourceSide), target: createDatabase(server, targetSide)}

	fill := fmt.Sprintf(profile.fill, rows/1000)
	damage := fmt.Sprintf("UPDATE sale SET amount = amount + 1 WHERE MOD(id, %d) = 7;", rows/10)
	check(runTogether(client(p.source, strings.NewReader(fill)), client(p.target, strings.NewReader(fill+damage))))
	must(server.Admin().Run(profiles[engine].flush))
	return p
}

func (p salesPair) floor() sample {
	fetch := func(db dbtest.Database) *exec.Cmd {
		command := client(db, strings.NewReader(rowProfiles[db.Engine].floor))
		if db.Engine == schema.MySQL {
			command.Args = append(command.Args, "--quick")
		}
		return command
	}
	return timed(func() { check(runTogether(fetch(p.source), fetch(p.target))) })
}

func (b *bench) verifyRow(name string, p salesPair, flags ...string) row {
	return b.commandRow(name, "verify", append([]string{p.source.URL(), p.target.URL()}, flags...))
}

// once prints a run that is too long to repeat, with its ratio to another's time.
func (b *bench) once(r row, base time.Duration) {
	b.printResult(result{name: r.name, own: r.run()}, base)
}

func (b *bench) verifyRows() {
	postgres := loadSales(schema.Postgres, b.rows)
	mysql := loadSales(schema.MySQL, b.rows)
	for _, p := range []salesPair{postgres, mysql, {source: mysql.source, target: postgres.target}} {
		name := fmt.Sprintf("%d rows, %s to %s", b.rows, p.source.Engine, p.target.Engine)
		measured := measure([]row{{name: name + ": the floor", run: p.floor}, b.verifyRow(name, p)}, b.runs)
		b.printResult(measured[0], 0)
		b.printResult(measured[1], measured[0].own.elapsed)

		for _, peer := range p.peers() {
			b.once(row{name: name + ": " + peer.name + ", against verify", run: peer.run}, measured[1].own.elapsed)
		}
		if p.source.Engine == p.target.Engine {
			b.hashOnServers(name, p)
		}
	}
}

// hashOnServers sets the bytes that --method hash sends against those of the floor.
func (b *bench) hashOnServers(name string, p salesPair) {
	var proxy dbtest.Proxy
	through := salesPair{source: must(proxy.Before(p.source)), target: must(proxy.Before(p.target))}
	through.floor()
	whole := proxy.Bytes.Swap(0)
	taken := b.verifyRow(name, through, "--method", "hash").run()
	share := 100 * float64(proxy.Bytes.Load()) / float64(whole)
	b.printResult(result{name: fmt.Sprintf("%s, --method hash: %.2f%% of the floor's bytes", name, share), own: taken}, 0)
}

// peers has the other verifiers that are installed, on all columns and two threads.
func (p salesPair) peers() []row {
	const (
		limitSeconds = "240"
		timedOut     = 124 // of timeout(1)
		rowsDiffer   = 2   // of pt-table-sync
	)
	url := func(db dbtest.Database) string { return strings.Replace(db.URL(), "postgres:", "postgresql:", 1) }
	commands := [][]string{{"reladiff", url(p.source), "sale", url(p.target), "sale", "-k", "id", "-c", "%", "-j", "2"}}
	if p.target.Engine == schema.MySQL {
		source := fmt.Sprintf("h=127.0.0.1,P=%d,u=root,A=utf8,D=%s,t=sale", p.source.Port, p.source.Name)
		options := []string{"pt-table-sync", "--print", "--no-check-slave", "--no-version-check", "--chunk-size", "50000"}
		commands = append(commands, append(options, source, "D="+p.target.Name))
	}

	var peers []row
	for _, words := range commands {
		if _, err := exec.LookPath(words[0]); err != nil {
			continue
		}
		peers = append(peers, row{name: words[0], run: func() sample {
			command := exec.Command("timeout", append([]string{limitSeconds}, words...)...)
			command.Stderr = os.Stderr
			return timed(func() { check(allowExit(allowExit(command.Run(), rowsDiffer), timedOut)) })
		}})
	}
	return peers
}

// verifyManyRows shows how time and memory grow, on PostgreSQL.
func (b *bench) verifyManyRows() {
	name := fmt.Sprintf("%d rows", growth*b.rows)
	few := loadSales(schema.Postgres, b.rows)
	many := loadSales(schema.Postgres, growth*b.rows)
	b.group(b.verifyRow(fmt.Sprintf("%d rows", b.rows), few), b.verifyRow(name, many))

	// None of these changes rewrites a row.
	must(many.source.Run("ALTER TABLE sale RENAME state TO sent_state"))
	must(many.target.Run("ALTER TABLE sale ADD sent_state varchar(10)"))
	b.once(b.verifyRow(name+", every row different", many), 0)

	must(many.source.Run("ALTER TABLE sale DROP CONSTRAINT sale_pkey; ALTER TABLE sale RENAME sent_state TO state"))
	must(many.target.Run("ALTER TABLE sale DROP CONSTRAINT sale_pkey"))
	b.once(b.verifyRow(name+", no key", many), 0)
}
