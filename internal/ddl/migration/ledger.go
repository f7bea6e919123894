package migration

import (
	"slices"
	"strings"
)

// ledgers are the tables that the tools make for themselves, to record what has run.
var ledgers = []string{
	"schema_migrations", "schema_migration", "__diesel_schema_migrations", "flyway_schema_history",
	"goose_db_version", "_prisma_migrations", "_sqlx_migrations", "gorp_migrations", "databasechangelog", "databasechangeloglock",
	"alembic_version", "django_migrations", "ar_internal_metadata", "knex_migrations", "knex_migrations_lock", "sequelizemeta",
	"__efmigrationshistory", "doctrine_migration_versions", "atlas_schema_revisions", "seaql_migrations",
}

// IsLedger reports whether a table is a migration tool's own, which scripts may alter and never create.
func IsLedger(table string) bool { return slices.Contains(ledgers, strings.ToLower(table)) }
