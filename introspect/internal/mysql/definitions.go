package mysql

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	driver "github.com/go-sql-driver/mysql"

	"github.com/driftcheck/driftcheck/internal/definition"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/mysql"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// listings find the objects of a database. Each selects what follows SHOW CREATE, and the name.
var listings = []string{
	`SELECT IF(table_type IN ('VIEW', 'SEQUENCE'), table_type, 'TABLE'), table_name FROM information_schema.tables
	 WHERE table_schema = ? AND (table_type <> 'BASE TABLE' OR create_options <> '') ORDER BY 2`,
	`SELECT routine_type, routine_name FROM information_schema.routines WHERE routine_schema = ? ORDER BY 1, 2`,
	`SELECT 'TRIGGER', trigger_name FROM information_schema.triggers WHERE trigger_schema = ? ORDER BY action_order, 2`,
	`SELECT 'EVENT', event_name FROM information_schema.events WHERE event_schema = ? ORDER BY 2`,
}

// detailedTables finds those whose indexes have more than the model keeps. Its %s is a test for a hidden one.
const detailedTables = `SELECT DISTINCT 'TABLE', table_name FROM information_schema.statistics
	WHERE table_schema = ? AND (collation = 'D' OR index_comment <> '' OR index_type = 'FULLTEXT' OR %s) ORDER BY 2`

const tableGrants = `SELECT privilege_type, '', table_name, grantee, is_grantable FROM information_schema.table_privileges
	WHERE table_schema = ? UNION ALL
	SELECT privilege_type, column_name, table_name, grantee, is_grantable FROM information_schema.column_privileges
	WHERE table_schema = ?`

// readDefinitions has the server print each object of the database, and the tables that have options.
func (r *databaseReader) readDefinitions(ctx context.Context, keeper *definition.Keeper) error {
	r.request.Progress(r.database + " definitions")
	r.noteHiddenDefinitions()

	isHidden := "FALSE"
	if r.version.isMySQLFrom(8) {
		isHidden = "is_visible = 'NO'"
	} else if r.version.isMariaDBFrom(10, 6) {
		isHidden = "ignored = 'YES'"
	}
	for _, listing := range append([]string{fmt.Sprintf(detailedTables, isHidden)}, listings...) {
		objects, err := live.Strings(r.conn.QueryContext(ctx, listing, r.database))
		if err != nil {
			return fmt.Errorf("listing the definitions: %w", err)
		}
		for _, object := range objects {
			if err := r.readDefinition(ctx, keeper, object[0], object[1]); err != nil {
				return err
			}
		}
	}
	return r.readPrivileges(ctx, keeper)
}

func (r *databaseReader) readDefinition(ctx context.Context, keeper *definition.Keeper, kind, name string) error {
	if kind == "TABLE" && r.tables[name] == nil {
		return nil
	}
	rows, err := live.Strings(r.conn.QueryContext(ctx, "SHOW CREATE "+kind+" "+dialect.Quote(r.database)+"."+dialect.Quote(name)))
	if refusal, isRefusal := errors.AsType[*driver.MySQLError](err); isRefusal {
		r.noteUnread(schema.DefinitionKind(strings.ToLower(kind)), "the server did not print "+name+": "+refusal.Message)
		return nil
	} else if err != nil {
		return err
	}

	// The statement's place in the row differs by kind. Where there is a sql_mode, it comes second.
	at := slices.IndexFunc(rows[0][1:], func(text string) bool { return len(text) > 6 && strings.EqualFold(text[:6], "CREATE") }) + 1
	if at == 0 {
		r.noteUnread(schema.DefinitionKind(strings.ToLower(kind)), "printing "+name+" takes GRANT SHOW_ROUTINE or SELECT ON *.*")
		return nil
	}
	keeper.Read(r.database, rows[0][at])
	if at > 1 {
		keeper.SetOnLast(schema.Setting{Name: definition.SQLMode, Value: rows[0][1]})
	}
	if kind == "EVENT" {
		keeper.SetOnLast(schema.Setting{Name: definition.TimeZone, Value: rows[0][2]})
	}
	return nil
}

func (r *databaseReader) noteUnread(kind schema.DefinitionKind, why string) {
	definitions := r.catalog.Definitions
	if !slices.ContainsFunc(definitions.Unread, func(unread schema.UnreadKind) bool { return unread.Kind == kind }) {
		definitions.Unread = append(definitions.Unread, schema.UnreadKind{Kind: kind, Why: why})
	}
}

// noteHiddenDefinitions is for what information_schema leaves out with no error.
func (r *databaseReader) noteHiddenDefinitions() {
	held := r.access.held()
	seesAll := r.access.global.includeAny("SELECT")
	if !held.includeAny("TRIGGER") {
		r.noteUnread(definition.Trigger, "seeing them takes "+r.access.statement("TRIGGER"))
	}
	if !held.includeAny("EVENT") {
		r.noteUnread(definition.Event, "seeing them takes "+r.access.statement("EVENT"))
	}
	if !seesAll && !held.includeAny("SHOW_ROUTINE", "EXECUTE", "ALTER ROUTINE", "CREATE ROUTINE") {
		r.noteUnread(definition.Function, "seeing them takes GRANT SHOW_ROUTINE or SELECT ON *.*")
		r.noteUnread(definition.Procedure, "seeing them takes GRANT SHOW_ROUTINE or SELECT ON *.*")
	}
	if !seesAll {
		r.noteUnread(definition.Grant, "seeing those of others takes GRANT SELECT ON *.*")
	}
}

func (r *databaseReader) readPrivileges(ctx context.Context, keeper *definition.Keeper) error {
	rows, err := live.Strings(r.conn.QueryContext(ctx, tableGrants, r.database, r.database))
	if err != nil {
		return fmt.Errorf("reading the grants: %w", err)
	}
	for _, row := range rows {
		grant := "GRANT " + row[0]
		if row[1] != "" {
			grant += " (" + dialect.Quote(row[1]) + ")"
		}
		grant += " ON " + dialect.Quote(row[2]) + " TO " + row[3]
		if row[4] == "YES" {
			grant += " WITH GRANT OPTION"
		}
		keeper.Read(r.database, grant)
	}
	return nil
}
