// Package postgres describes PostgreSQL 12 and later.
package postgres

import (
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	defaultSchema = "public"
	nameLimit     = 63
)

// Syntax is PostgreSQL's DDL, as psql reads it.
var Syntax = &ddl.Syntax{Client: ddl.Psql, Fold: ddl.LowerCase, Type: parseType,
	Habits: change.Habits{DefaultSchema: defaultSchema, PartitionsAreTables: true, NameKey: nameKey}}

// Dialect is PostgreSQL.
var Dialect = &dialect.Dialect{
	Engine: schema.Postgres, Kin: schema.Postgres, Title: "PostgreSQL", Syntax: Syntax,
	Markers: []string{"-- POSTGRESQL DATABASE", "BYTEA", "JSONB", "TIMESTAMPTZ", "BIGSERIAL", "SERIAL", "::", "!OWNER TO", "!PARTITION OF", "!REPLICA IDENTITY",
		"WITHOUT TIME ZONE", "CHARACTER VARYING", "!AS ENUM", "INT8", "INT4", "INT2", "!ALTER TABLE ONLY", "!CREATE EXTENSION", "!CREATE PUBLICATION",
		"PG_CATALOG", "PUBLIC.", "UUID", "[]", "$$", "UNLOGGED", "INHERITS"},
	Traits: dialect.Traits{
		TablesKeepCase: true, ColumnsKeepCase: true, CharsetIsDatabaseWide: true,
		React: dialect.Codes(map[dialect.Fault]string{
			dialect.NoTable: "SQLSTATE 42P01", dialect.NoColumn: "SQLSTATE 42703", dialect.NullRefused: "SQLSTATE 23502", dialect.Duplicate: "SQLSTATE 23505",
			dialect.CheckFailed: "SQLSTATE 23514", dialect.NoParent: "SQLSTATE 23503", dialect.NoPartition: "SQLSTATE 23514",
			dialect.WritesGenerated: "SQLSTATE 428C9", dialect.TooLong: "SQLSTATE 22001", dialect.OutOfRange: "SQLSTATE 22003",
			dialect.BadDate: "SQLSTATE 22008", dialect.BadValue: "SQLSTATE 22P02", dialect.BadLabel: "SQLSTATE 22P02", dialect.BadCharacter: "SQLSTATE 22P05",
		}),
	},
	Types: dialect.Types{Domain: domain, Collation: collation, Candidates: candidates, CharsetName: charsetName},
	SQL: dialect.SQL{
		Client: "psql", Tested: true, NameLimit: func(*schema.Catalog) int { return nameLimit },
		Preamble: []string{`\set ON_ERROR_STOP on`, "SET client_encoding = 'UTF8';", "SET lock_timeout = '30s';", "SET TimeZone = 'UTC';"},
		Quote:    quote, Literal: literal, Column: column, Own: render, Refuses: refuses, Design: design,
		Reorder: func(dialect.Writer, []string) []change.Op { return nil },
		Load:    "copy the rows from the replication slot's exported snapshot (pg_dump --snapshot), and apply changes from its LSN on",
	},
	Log:    &dialect.Log{Server: serverLogging, Table: tableLogging, Ensure: ensureLogging},
	Probes: probes,
}

// nameKey makes the names that migrations rely on, such as orders_pkey.
func nameKey(t *schema.Table, kind schema.ConstraintKind, columns []string) string {
	suffix := map[schema.ConstraintKind]string{schema.PrimaryKey: "pkey", schema.Unique: "key", schema.ForeignKey: "fkey",
		schema.Check: "check", schema.Exclusion: "excl", "": "idx"}[kind]
	if kind == schema.PrimaryKey || kind == schema.Check && len(columns) > 1 {
		columns = nil
	}
	for n := 0; ; n++ {
		table, middle, end := t.Name, strings.Join(columns, "_"), "_"+suffix+dialect.When(n > 0, fmt.Sprint(n))
		for len(table)+len(middle)+min(len(middle), 1)+len(end) > nameLimit {
			if len(table) > len(middle) {
				table = table[:len(table)-1]
			} else {
				middle = middle[:len(middle)-1]
			}
		}
		name := strings.ToValidUTF8(table+dialect.When(middle != "", "_"+middle)+end, "")
		if !slices.ContainsFunc(t.Constraints, func(k schema.Constraint) bool { return k.Name == name }) &&
			!slices.ContainsFunc(t.Indexes, func(x schema.Index) bool { return x.Name == name }) {
			return name
		}
	}
}
