package mysql

import (
	"context"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/definition"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// Read implements live.Server.
func (s *server) Read(ctx context.Context, request live.Request) (*schema.Catalog, error) {
	catalog := &schema.Catalog{Engine: schema.MySQL}
	variables, err := s.readSettings(ctx, catalog)
	if err != nil {
		return nil, err
	}
	if err := s.pickDatabases(ctx, request, catalog); err != nil {
		return nil, err
	}

	rules := grantRules{literalNames: variables.isOn("partial_revokes"), caseBlind: catalog.CaseBlindTables}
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

	if err := s.readState(ctx, catalog, variables, login); err != nil {
		return nil, err
	}
	version := versionOf(catalog)

	conn, err := s.impatientConnection(ctx, version)
	if err != nil {
		return nil, err
	}
	defer conn.Close()

	catalog.Definitions = &schema.Definitions{Origin: schema.FromServer, Release: catalog.Version, Whole: request.Exact}
	keeper := definition.NewKeeper(languageOf(catalog), true, nil)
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
		if !request.Exact {
			continue
		}
		if err := reader.readDefinitions(ctx, keeper); err != nil {
			return nil, err
		}
	}
	catalog.Definitions.List = keeper.List()
	return catalog, nil
}

func languageOf(catalog *schema.Catalog) *definition.Language {
	if catalog.Engine == schema.MariaDB {
		return &dialect.MariaDB.Exact.Language
	}
	return &dialect.Dialect.Exact.Language
}

// readSettings puts in the catalog the settings that bear on tables, and returns them all.
func (s *server) readSettings(ctx context.Context, catalog *schema.Catalog) (record, error) {
	rows, err := s.Text(ctx, live.QueryText(queries, "settings"))
	if err != nil {
		return nil, err
	}
	variables := record{}
	for _, variable := range rows {
		variables.set(variable[0], variable[1])
	}

	catalog.Version, _, _ = strings.Cut(variables.text("version"), "-")
	if strings.Contains(variables.text("version"), "MariaDB") {
		catalog.Engine = schema.MariaDB
	}
	catalog.Logging = schema.Logging{
		Binlog:                schema.State(strings.ToLower(variables.text("log_bin"))),
		BinlogFormat:          variables.text("binlog_format"),
		BinlogRowImage:        variables.text("binlog_row_image"),
		BinlogRowMetadata:     variables.text("binlog_row_metadata"),
		BinlogRowValueOptions: variables.text("binlog_row_value_options"),
	}
	if conversions, found := variables["replica_type_conversions"]; found {
		catalog.TypeConversions = new(string(conversions))
	}
	catalog.CaseBlindTables = variables.number("lower_case_table_names") != 0
	return variables, nil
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
