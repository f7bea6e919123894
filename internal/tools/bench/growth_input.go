//go:build linux

package main

import (
	"fmt"
	"io"
)

var tenantTables = []string{"customers", "products", "orders", "payments", "refunds"}

func tenantName(number int) string { return fmt.Sprintf("tenant_%05d", number) }

// noteLength is that of the text column which drifts.
func noteLength(s side, number, driftEvery int) int {
	if s == targetSide && number%driftEvery == 0 {
		return 50
	}
	return 100
}

// tenantFile has a type and five tables in each schema. As in a pg_dump, all objects of a kind stand together.
func tenantFile(tenants, driftEvery int, s side) string {
	return writeOnce(fmt.Sprintf("tenants-%d-%d-%s.sql", tenants, driftEvery, s), func(out io.Writer) {
		for number := range tenants {
			fmt.Fprintf(out, "CREATE SCHEMA %s;\n", tenantName(number))
		}
		for number := range tenants {
			fmt.Fprintf(out, "CREATE TYPE %s.status AS ENUM ('new', 'paid');\n", tenantName(number))
		}
		for number := range tenants {
			for _, table := range tenantTables {
				fmt.Fprintf(out, "CREATE TABLE %[1]s.%[2]s (id bigint NOT NULL, customer bigint, status %[1]s.status, note varchar(%[3]d));\n",
					tenantName(number), table, noteLength(s, number, driftEvery))
			}
		}
		writeForEachTenantTable(out, tenants, "ALTER TABLE ONLY %[1]s.%[2]s ADD CONSTRAINT %[2]s_pkey PRIMARY KEY (id);\n")
		writeForEachTenantTable(out, tenants, "CREATE INDEX %[2]s_customer ON %[1]s.%[2]s USING btree (customer);\n")
		writeForEachTenantTable(out, tenants,
			"ALTER TABLE ONLY %[1]s.%[2]s ADD CONSTRAINT %[2]s_fkey FOREIGN KEY (customer) REFERENCES %[1]s.customers(id);\n")
	})
}

func writeForEachTenantTable(out io.Writer, tenants int, statement string) {
	for number := range tenants {
		for _, table := range tenantTables {
			fmt.Fprintf(out, statement, tenantName(number), table)
		}
	}
}

func tenantSources(tenants, driftEvery int) []string {
	return postgresSources(func(s side) string { return tenantFile(tenants, driftEvery, s) })
}

func postgresSources(file func(side) string) []string {
	return []string{"postgres:" + file(sourceSide), "postgres:" + file(targetSide)}
}

// tenantPlan runs the same statements in each schema. They have a %[1]s for its name.
func tenantPlan(tenants int, name, statements string) []string {
	change := writeOnce(fmt.Sprintf("change-%s-%d.sql", name, tenants), func(out io.Writer) {
		for number := range tenants {
			fmt.Fprintf(out, statements, tenantName(number))
		}
	})
	return append(tenantSources(tenants, usualDriftEvery), change, "--pipeline", "postgres-logical")
}

const shardJob = `source: {type: mysql, tables: 'shop_[0-9]+.orders_[0-9]+'}
sink: {type: values}
route: [{source-table: 'shop_[0-9]+.orders_[0-9]+', sink-table: ods.orders}]
pipeline: {schema.change.behavior: ignore}
`

// shardPlan adds a column to each of many tables that Flink CDC routes into one.
func shardPlan(shards int) []string {
	const (
		shardsPerDatabase = 64
		table             = "CREATE TABLE %s (id bigint PRIMARY KEY, amount decimal(12,2), note varchar(100));\n"
	)
	forEachShard := func(statement string) func(io.Writer) {
		return func(out io.Writer) {
			for number := range shards {
				fmt.Fprintf(out, statement, fmt.Sprintf("shop_%d.orders_%d", number/shardsPerDatabase, number))
			}
		}
	}
	source := writeOnce(fmt.Sprintf("shards-%d.sql", shards), forEachShard(table))
	change := writeOnce(fmt.Sprintf("shards-change-%d.sql", shards), forEachShard("ALTER TABLE %s ADD coupon varchar(20);\n"))
	target := writeOnce("shards-target.sql", func(out io.Writer) { fmt.Fprintf(out, table, "ods.orders") })
	job := writeOnce("shards.yaml", func(out io.Writer) { fmt.Fprint(out, shardJob) })
	return []string{"mysql:" + source, "mysql:" + target, change, "--pipeline", job}
}

// repeatedSources writes some statements many times. They have a %[1]d for their number, and a %[2]d for a length that drifts.
func repeatedSources(name string, count int, statements string) []string {
	return postgresSources(func(s side) string {
		return writeOnce(fmt.Sprintf("%s-%d-%s.sql", name, count, s), func(out io.Writer) {
			for number := range count {
				fmt.Fprintf(out, statements, number, noteLength(s, number, usualDriftEvery))
			}
		})
	})
}

func typeSources(types int) []string {
	return repeatedSources("types", types, `CREATE TYPE kind_%[1]d AS ENUM ('a');
CREATE DOMAIN note_%[1]d AS varchar(%[2]d);
CREATE TABLE t%[1]d (id bigint PRIMARY KEY, kind kind_%[1]d, note note_%[1]d);
ALTER TYPE kind_%[1]d ADD VALUE 'b';
ALTER TYPE kind_%[1]d RENAME TO sort_%[1]d;
`)
}

func renameSources(renames int) []string {
	return repeatedSources("renames", renames, `CREATE TABLE old_%[1]d (id bigint PRIMARY KEY, note varchar(%[2]d));
CREATE TABLE child_%[1]d (id bigint PRIMARY KEY, parent bigint REFERENCES old_%[1]d);
ALTER TABLE old_%[1]d RENAME TO new_%[1]d;
ALTER TABLE new_%[1]d RENAME COLUMN id TO number;
ALTER INDEX old_%[1]d_pkey RENAME TO new_%[1]d_pkey;
`)
}

// wideSources build their tables a column at a time, as a long history of migrations does.
func wideSources(columns int) []string {
	const tables = 20
	return postgresSources(func(s side) string {
		return writeOnce(fmt.Sprintf("wide-%d-%s.sql", columns, s), func(out io.Writer) {
			for table := range tables {
				fmt.Fprintf(out, "CREATE TABLE t%d (id bigint PRIMARY KEY);\n", table)
				for column := range columns {
					fmt.Fprintf(out, "ALTER TABLE t%d ADD c%d varchar(%d);\n", table, column, noteLength(s, column, usualDriftEvery))
					fmt.Fprintf(out, "ALTER TABLE t%d ALTER c%d SET DEFAULT '';\n", table, column)
				}
			}
		})
	})
}
