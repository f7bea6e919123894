package all

import (
	"slices"

	"github.com/driftcheck/driftcheck/internal/ddl/migration"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	// otherTags are the words, beside an engine's name, that mark a file as its own.
	otherTags = map[schema.Engine][]string{
		schema.Postgres: {"postgresql", "pgsql", "pg"},
		schema.Oracle:   {"ora"},
	}
	// foreignTags are those of the engines that have no dialect.
	foreignTags = []string{
		"sqlite", "sqlite3", "cockroach", "cockroachdb", "mssql", "sqlserver", "db2", "h2", "hsqldb", "derby",
		"firebird", "sybase", "snowflake", "redshift", "spanner", "tidb", "cassandra",
	}
)

func tagsOf(engine schema.Engine) []string {
	return append([]string{string(engine)}, otherTags[engine]...)
}

// FileTags tells an engine's files from those of others. It falls back on its family's. With "", all files are taken.
func FileTags(engine schema.Engine) migration.Tags {
	tags := migration.Tags{Known: slices.Clone(foreignTags)}
	for _, d := range All {
		tags.Known = append(tags.Known, tagsOf(d.Engine)...)
		if d.Engine == engine {
			tags.Own = slices.Concat(tagsOf(d.Engine), tagsOf(d.Family))
		}
	}
	return tags
}

// Tagged returns the engines that these tags name.
func Tagged(tags []string) []schema.Engine {
	var engines []schema.Engine
	isGiven := func(tag string) bool { return slices.Contains(tags, tag) }
	for _, d := range All {
		if slices.ContainsFunc(tagsOf(d.Engine), isGiven) {
			engines = append(engines, d.Engine)
		}
	}
	return engines
}
