package mysql

import (
	"context"
	"slices"
	"strings"

	dialect "github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// Read implements live.Server.
func (s *server) Read(ctx context.Context, request live.Request) (*schema.Catalog, error) {
	catalog := &schema.Catalog{Engine: schema.MySQL}
	rules, err := s.readSettings(ctx, catalog)
	if err != nil {
		return nil, err
	}
	if err := s.pickDatabases(ctx, request, catalog); err != nil {
		return nil, err
	}

	login, err := s.readGrants(ctx, rules)
	if err != nil {
		return nil, err
	}
	accesses := map[string]access{}
	for _, database := range catalog.Schemas {
		accesses[database], err = s.findAccess(ctx, login, database)
		if err != nil {
			return nil, err
		}
		accesses[database].reportHidden(catalog)
	}

	version := versionOf(catalog)
	catalog.Position = s.readPosition(ctx, version)

	conn, err := s.impatientConnection(ctx, version)
	if err != nil {
		return nil, err
	}
	defer conn.Close()

	pool := live.Pool{}
	types := &live.Types{Syntax: dialect.Syntax}
	for _, database := range catalog.Schemas {
		reader := &databaseReader{
			conn:     conn,
			request:  request,
			version:  version,
			access:   accesses[database],
			catalog:  catalog,
			pool:     pool,
			types:    types,
			database: database,
		}
		if err := reader.read(ctx); err != nil {
			return nil, err
		}
	}
	return catalog, nil
}

// readSettings puts the settings in the catalog, and returns those that bear on grants.
func (s *server) readSettings(ctx context.Context, catalog *schema.Catalog) (grantRules, error) {
	rows, err := s.Text(ctx, live.QueryText(queries, "settings"))
	if err != nil {
		return grantRules{}, err
	}

	partialRevokes := false
	for _, variable := range rows {
		name := variable[0]
		value := variable[1]
		applySetting(catalog, name, value)
		if name == "partial_revokes" {
			partialRevokes = value == "ON"
		}
	}
	return grantRules{literalNames: partialRevokes, caseBlind: catalog.CaseBlindTables}, nil
}

func applySetting(catalog *schema.Catalog, name, value string) {
	switch name {
	case "version":
		catalog.Version, _, _ = strings.Cut(value, "-")
		if strings.Contains(value, "MariaDB") {
			catalog.Engine = schema.MariaDB
		}
	case "log_bin":
		catalog.Logging.Binlog = schema.State(strings.ToLower(value))
	case "binlog_format":
		catalog.Logging.BinlogFormat = value
	case "binlog_row_image":
		catalog.Logging.BinlogRowImage = value
	case "binlog_row_metadata":
		catalog.Logging.BinlogRowMetadata = value
	case "binlog_row_value_options":
		catalog.Logging.BinlogRowValueOptions = value
	case "replica_type_conversions", "slave_type_conversions":
		catalog.TypeConversions = &value
	case "lower_case_table_names":
		catalog.CaseBlindTables = value != "0"
	}
}

// The values of schemas.sql that follow the name.
const (
	schemaCharset = iota + 1
	schemaCollation
)

// pickDatabases sets the catalog's schemas, and takes its character set from the first.
func (s *server) pickDatabases(ctx context.Context, request live.Request, catalog *schema.Catalog) error {
	rows, err := s.Text(ctx, live.QueryText(queries, "schemas"))
	if err != nil {
		return err
	}
	existing := live.FirstColumn(rows)

	var defaults []string
	if inURL := live.FindSchema(existing, s.database); inURL != "" {
		defaults = []string{inURL}
	}
	catalog.Schemas, err = request.Pick(existing, defaults)
	if err != nil {
		return err
	}
	if len(catalog.Schemas) == 0 {
		return live.ErrNoDatabase
	}

	first := rows[slices.Index(existing, catalog.Schemas[0])]
	catalog.Charset = first[schemaCharset]
	catalog.Collation = first[schemaCollation]
	return nil
}

// readPosition returns the binary log's file:offset. That needs REPLICATION CLIENT.
// No rule depends on it, so a refusal just leaves it out.
func (s *server) readPosition(ctx context.Context, version serverVersion) string {
	query := "SHOW MASTER STATUS"
	if version.isMySQLFrom(8, 2, 0) {
		query = "SHOW BINARY LOG STATUS"
	}

	rows, _ := s.Text(ctx, query)
	if len(rows) == 0 || len(rows[0]) < 2 {
		return ""
	}
	return rows[0][0] + ":" + rows[0][1]
}

// serverVersion tells which release's quirks to expect.
type serverVersion struct {
	isMariaDB bool
	numbers   []int
}

func versionOf(catalog *schema.Catalog) serverVersion {
	version := serverVersion{isMariaDB: catalog.Engine == schema.MariaDB}
	for part := range strings.SplitSeq(catalog.Version, ".") {
		version.numbers = append(version.numbers, live.Value(part).Int())
	}
	return version
}

func (v serverVersion) atLeast(release ...int) bool { return slices.Compare(v.numbers, release) >= 0 }

func (v serverVersion) isMySQLFrom(release ...int) bool { return !v.isMariaDB && v.atLeast(release...) }

func (v serverVersion) isMariaDBFrom(release ...int) bool {
	return v.isMariaDB && v.atLeast(release...)
}
