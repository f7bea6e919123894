package oracle

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	dialect "github.com/driftcheck/driftcheck/internal/dialect/oracle"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

var oracleSQL = dialect.Dialect

type reader struct {
	live.Request
	server
	ctx          context.Context
	catalog      *schema.Catalog
	types        live.Types
	login, owner string
	tables       map[string]*schema.Table
	// keyIndexes are the indexes that constraints own.
	keyIndexes map[string]bool
	lastDDL    map[*schema.Table]string
}

func (s server) Read(ctx context.Context, request live.Request) (*schema.Catalog, error) {
	r := &reader{Request: request, server: s, ctx: ctx, catalog: &schema.Catalog{Engine: schema.Oracle}, types: live.Types{Syntax: dialect.Syntax}}
	if err := inTurn(r.identify, r.databaseLogging, r.tablespaces); err != nil {
		return nil, err
	}
	for _, r.owner = range r.catalog.Schemas {
		r.tables, r.keyIndexes = map[string]*schema.Table{}, map[string]bool{}
		err := inTurn(r.listTables, r.ddlTimes, r.columns, r.defaults, r.comments, r.keys, r.checks, r.indexes, r.partitions, r.triggers,
			r.logGroups, r.consistent, r.schemaLogging, r.quotas, r.supportModes)
		if err != nil {
			return nil, err
		}
	}
	return r.catalog, nil
}

func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) is12c() bool {
	major, _, _ := strings.Cut(r.catalog.Version, ".")
	return live.Value(major).Int() >= 12
}

func (r *reader) gap(t *schema.Table, object string, err error) {
	if err != nil {
		r.catalog.Gaps = append(r.catalog.Gaps, live.Unreadable(t, object, err))
	}
}

func (r *reader) identify() error {
	cat := r.catalog
	var users []string
	err := inTurn(
		func() error {
			return each(r, "version", func(row struct{ Version, VersionFull live.Value }) {
				cat.Version = string(cmp.Or(row.VersionFull, row.Version))
			})
		},
		func() error {
			return each(r, "session", func(row struct{ Login, CurrentOwner live.Value }) {
				r.login, cat.Schemas = string(row.Login), []string{string(row.CurrentOwner)}
			})
		},
		func() error {
			return each(r, "users", func(row struct{ Username live.Value }) { users = append(users, string(row.Username)) })
		},
		func() error {
			return each(r, "charsets", func(row struct{ Parameter, Value live.Value }) {
				if row.Parameter == "NLS_CHARACTERSET" {
					cat.Charset = string(row.Value)
				} else {
					cat.NationalCharset = string(row.Value)
				}
			})
		},
		func() error {
			// Without this view the standard limit is assumed, which errs on the safe side.
			_, err := optional(r, "", "string_size", func(row struct{ Value live.Value }) {
				cat.ExtendedStrings = strings.EqualFold(string(row.Value), "EXTENDED")
			})
			return err
		})
	if err == nil {
		cat.Schemas, err = r.Pick(users, cat.Schemas)
	}
	return err
}

func (r *reader) listTables() error {
	type row struct{ TableName, TablespaceName, Logging, IotType live.Value }
	err := each(r, "tables", func(row row) {
		if oracleSQL.IsHelper(string(row.TableName), nil) {
			return
		}
		t := &schema.Table{Schema: r.owner, Name: string(row.TableName), Unlogged: row.Logging == "NO"}
		if storedIn(t, row.TablespaceName); row.IotType == "IOT" {
			t.Storage = "index-organized"
		}
		r.tables[t.Name], r.catalog.Tables = t, append(r.catalog.Tables, t)
	})
	if err != nil {
		return err
	}
	return each(r, "object_tables", func(row OfTable) {
		r.gap(&schema.Table{Schema: r.owner, Name: row.table()}, "object table", errors.New("its columns come from a type, which driftcheck does not read; exclude the table"))
	})
}

func storedIn(t *schema.Table, tablespace live.Value) {
	if tablespace != "" && !slices.Contains(t.Tablespaces, string(tablespace)) {
		t.Tablespaces = append(t.Tablespaces, string(tablespace))
	}
}

type ddlTimeRow struct {
	OfTable
	LastDdlTime live.Value
}

func (r *reader) ddlTimes() error {
	r.catalog.WallClock, r.lastDDL = true, map[*schema.Table]string{}
	return ofTables(r, "ddl_times", func(t *schema.Table, row ddlTimeRow) {
		r.lastDDL[t] = string(row.LastDdlTime)
		t.ChangedAt, _ = time.Parse(time.DateTime, string(row.LastDdlTime)) // NULL stays unknown
	})
}

// consistent looks for DDL between the queries, which share no snapshot.
func (r *reader) consistent() error {
	err := ofTables(r, "ddl_times", func(t *schema.Table, row ddlTimeRow) {
		if r.lastDDL[t] == string(row.LastDdlTime) {
			delete(r.lastDDL, t)
		}
	})
	return cmp.Or(err, r.Changed(r.catalog, r.lastDDL))
}

func (r *reader) triggers() error {
	type row struct {
		OfTable
		TriggerName, TriggerType, TriggeringEvent, Status, FireOnce, ApplyServerOnly live.Value
	}
	return ofTables(r, "triggers", func(t *schema.Table, row row) {
		timing, _, _ := strings.Cut(strings.ToLower(string(row.TriggerType)), " ")
		g := schema.Trigger{Name: string(row.TriggerName), Timing: timing, Events: strings.Split(strings.ToLower(strings.TrimSpace(string(row.TriggeringEvent))), " or ")}
		slices.Sort(g.Events)
		switch {
		case row.Status == "DISABLED":
			g.Fires = schema.FiresNever
		case row.ApplyServerOnly == "YES":
			g.Fires = schema.FiresOnApply
		case row.FireOnce == "NO":
			g.Fires = schema.FiresAlways
		}
		t.Triggers = append(t.Triggers, g)
	})
}

type spaceRow struct{ TablespaceName, UsedBytes, MaxBytes live.Value }

func (r *reader) addSpace(row spaceRow) {
	r.catalog.Tablespaces = append(r.catalog.Tablespaces, schema.Tablespace{Name: string(row.TablespaceName), Owner: r.owner,
		UsedBytes: int64(row.UsedBytes.Int()), MaxBytes: int64(row.MaxBytes.Int())})
}

func (r *reader) tablespaces() error {
	_, err := optional(r, schema.SpaceRefused, "tablespaces", r.addSpace)
	return err
}

func (r *reader) quotas() error {
	_, err := optional(r, schema.SpaceRefused, "quotas", r.addSpace)
	return err
}
