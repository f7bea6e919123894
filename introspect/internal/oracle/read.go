package oracle

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/dialect/oracle"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

var oracleDialect = oracle.Dialect

// reader is one read of the dictionary.
type reader struct {
	ctx     context.Context
	server  *server
	request live.Request
	catalog *schema.Catalog
	types   live.Types
	keeper  *definition.Keeper
	// user is the one who is logged in.
	user string

	// owner is the schema that is being read, and the fields below are of it. It is empty at first.
	owner  string
	tables map[live.Value]*schema.Table
	// keyIndexes holds the names of the indexes that constraints own.
	keyIndexes map[string]bool
	// ddlTimes holds each table's last DDL time from the start of the read.
	ddlTimes map[*schema.Table]string
}

// Read implements live.Server.
func (s *server) Read(ctx context.Context, request live.Request) (*schema.Catalog, error) {
	r := &reader{
		ctx:     ctx,
		server:  s,
		request: request,
		catalog: &schema.Catalog{Engine: schema.Oracle},
		types:   live.Types{Syntax: oracleDialect.Syntax},
		keeper:  definition.NewKeeper(&oracleDialect.Exact.Language, true, nil),
	}
	r.catalog.Definitions = &schema.Definitions{Origin: schema.FromServer, Whole: request.Exact}
	if err := r.readDatabase(); err != nil {
		return nil, err
	}
	for _, owner := range r.catalog.Schemas {
		if err := r.readSchema(owner); err != nil {
			return nil, err
		}
	}
	if err := r.readState(); err != nil {
		return nil, err
	}
	r.catalog.Definitions.List = r.keeper.List()
	return r.catalog, nil
}

func (r *reader) readDatabase() error {
	return inTurn(
		r.readVersion,
		r.readSchemaNames,
		r.readCharsets,
		r.readStringSize,
		r.readDatabaseLogging,
		r.readPDBLogging,
		r.readForcedLogging,
		r.readTablespaces,
	)
}

func (r *reader) readSchema(owner string) error {
	r.owner = owner
	r.tables = map[live.Value]*schema.Table{}
	r.keyIndexes = map[string]bool{}
	r.ddlTimes = map[*schema.Table]string{}

	return inTurn(
		r.readTables,
		r.readObjectTables,
		r.readMaterializedViews,
		r.readDDLTimes,
		r.readColumns,
		r.readDefaults,
		r.readIdentities,
		r.readComments,
		r.readKeys,
		r.readChecks,
		r.readIndexes,
		r.readPartitioning,
		r.readTriggers,
		r.readLogGroups,
		r.checkNoDDLRan,
		r.readSchemaLogging,
		r.readQuotas,
		r.readSupportModes,
		r.readDefinitions,
	)
}

// inTurn runs steps up to the first that fails.
func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// noteUnreadable records a gap for a part of a table that was not understood.
func (r *reader) noteUnreadable(table *schema.Table, object string, err error) {
	r.catalog.Gaps = append(r.catalog.Gaps, live.Unreadable(table, object, err))
}

func (r *reader) readVersion() error {
	return eachRow(r, versionQuery, func(row struct{ Version, VersionFull live.Value }) {
		r.catalog.Version = string(cmp.Or(row.VersionFull, row.Version))
	})
}

// is12cOrLater reports whether the release has identity columns and pluggable databases.
func (r *reader) is12cOrLater() bool {
	const release12c = 12

	major, _, _ := strings.Cut(r.catalog.Version, ".")
	return live.Value(major).Int() >= release12c
}

// readSchemaNames picks the requested schemas, or else the session's own.
func (r *reader) readSchemaNames() error {
	var current []string
	err := eachRow(r, sessionQuery, func(row struct{ Login, CurrentOwner live.Value }) {
		r.user = string(row.Login)
		current = []string{string(row.CurrentOwner)}
	})
	if err != nil {
		return err
	}

	var existing []string
	err = eachRow(r, usersQuery, func(row struct{ Username live.Value }) {
		existing = append(existing, string(row.Username))
	})
	if err != nil {
		return err
	}

	r.catalog.Schemas, err = r.request.Pick(existing, current)
	return err
}

func (r *reader) readCharsets() error {
	return eachRow(r, charsetsQuery, func(row struct{ Parameter, Value live.Value }) {
		if row.Parameter == "NLS_CHARACTERSET" {
			r.catalog.Charset = string(row.Value)
		} else {
			r.catalog.NationalCharset = string(row.Value)
		}
	})
}

func (r *reader) readStringSize() error {
	err := eachRow(r, stringSizeQuery, func(row struct{ Value live.Value }) {
		r.catalog.ExtendedStrings = strings.EqualFold(string(row.Value), "EXTENDED")
	})
	// Without this view the standard limit is assumed, which errs on the safe side.
	if errors.Is(err, errViewRefused) {
		return nil
	}
	return err
}
