package oracle

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// This file puts together, from the dictionary, the statements that made a schema's other objects.

func (r *reader) readDefinitions() error {
	if !r.request.Exact {
		return nil
	}
	return inTurn(
		func() error { return r.readViews(viewTextsQuery, "VIEW") },
		func() error { return r.readViews(materializedViewTextsQuery, "MATERIALIZED VIEW") },
		r.readSequenceOptions,
		r.readSource,
		r.readSynonyms,
		r.readDeferred,
		r.readIndexOrders,
		r.readPrivileges,
	)
}

func (r *reader) define(format string, args ...any) {
	r.keeper.Read(r.owner, fmt.Sprintf(format, args...))
}

func quoted(name live.Value) string { return oracleDialect.Quote(string(name)) }

func (r *reader) readViews(q query, kind string) error {
	return eachRow(r, q, func(row struct{ Name, Text live.Value }) {
		r.define("CREATE %s %s AS\n%s", kind, quoted(row.Name), row.Text)
	})
}

type sequenceOptionsRow struct {
	SequenceName, MinValue, MaxValue, IncrementBy, CacheSize, CycleFlag, OrderFlag live.Value
}

func (r *reader) readSequenceOptions() error {
	return eachRow(r, sequenceOptionsQuery, func(row sequenceOptionsRow) {
		flags := ""
		if row.CycleFlag == "Y" {
			flags += " CYCLE"
		}
		if row.OrderFlag == "Y" {
			flags += " ORDER"
		}
		r.define("CREATE SEQUENCE %s INCREMENT BY %s MINVALUE %s MAXVALUE %s CACHE %s%s",
			quoted(row.SequenceName), row.IncrementBy, row.MinValue, row.MaxValue, row.CacheSize, flags)
	})
}

// readSource joins the lines of each routine, package, trigger and type.
func (r *reader) readSource() error {
	type unit struct{ kind, name live.Value }
	var current unit
	var text strings.Builder
	finish := func() {
		if text.Len() > 0 {
			r.define("CREATE %s", text.String())
		}
		text.Reset()
	}

	err := eachRow(r, sourceQuery, func(row struct{ Type, Name, Text live.Value }) {
		if next := (unit{kind: row.Type, name: row.Name}); next != current {
			finish()
			current = next
		}
		text.WriteString(string(row.Text))
	})
	finish()
	return err
}

func (r *reader) readSynonyms() error {
	return eachRow(r, synonymsQuery, func(row struct{ SynonymName, TableOwner, TableName, DbLink live.Value }) {
		meant := oracleDialect.Qualified(schema.Name{Schema: string(row.TableOwner), Name: string(row.TableName)})
		if row.DbLink != "" {
			meant += "@" + string(row.DbLink)
		}
		r.define("CREATE SYNONYM %s FOR %s", quoted(row.SynonymName), meant)
	})
}

func (r *reader) readDeferred() error {
	return eachRow(r, deferredQuery, func(row struct{ TableName, ConstraintName live.Value }) {
		r.define("ALTER TABLE %s ALTER CONSTRAINT %s INITIALLY DEFERRED", quoted(row.TableName), quoted(row.ConstraintName))
	})
}

// readIndexOrders keeps which parts of an index descend. Their columns do not matter for that.
func (r *reader) readIndexOrders() error {
	type index struct{ table, name live.Value }
	var all []index
	parts := map[index][]string{}
	err := eachRow(r, indexOrdersQuery, func(row struct{ TableName, IndexName, Descend live.Value }) {
		at := index{table: row.TableName, name: row.IndexName}
		if parts[at] == nil {
			all = append(all, at)
		}
		parts[at] = append(parts[at], "part "+string(row.Descend))
	})
	for _, at := range all {
		if r.tables[at.table] != nil && slices.Contains(parts[at], "part DESC") {
			r.define("CREATE INDEX %s ON %s (%s)", quoted(at.name), quoted(at.table), strings.Join(parts[at], ", "))
		}
	}
	return err
}

func (r *reader) readPrivileges() error {
	err := eachRow(r, privilegesQuery, func(row struct{ TableName, Grantee, Privilege, Grantable live.Value }) {
		grantee := quoted(row.Grantee)
		if row.Grantee == "PUBLIC" {
			grantee = "PUBLIC"
		}
		if row.Grantable == "YES" {
			grantee += " WITH GRANT OPTION"
		}
		r.define("GRANT %s ON %s TO %s", row.Privilege, quoted(row.TableName), grantee)
	})
	if errors.Is(err, errViewRefused) {
		unread := schema.UnreadKind{Kind: definition.Grant, Why: "seeing them takes GRANT SELECT_CATALOG_ROLE"}
		r.catalog.Definitions.Unread = []schema.UnreadKind{unread}
		return nil
	}
	return err
}
