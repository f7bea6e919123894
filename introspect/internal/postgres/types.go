package postgres

import (
	"github.com/jackc/pgx/v5"

	"github.com/driftcheck/driftcheck/internal/ddl"
	dialect "github.com/driftcheck/driftcheck/internal/dialect/postgres"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// columnType is a type as pg_attribute has it. Naming each once is far cheaper than calling format_type for every column.
type columnType struct {
	oid, modifier, collation int64
}

// typeName is a row of type_names.sql.
type typeName struct {
	Type, Collation string
}

// droppedType is what format_type gives for a type that no longer exists.
const droppedType = "???"

func (r *reader) queueTypeNames(batch *pgx.Batch) {
	var oids, modifiers, collations []int64
	for _, kind := range r.columnKinds {
		oids = append(oids, kind.declared.oid)
		modifiers = append(modifiers, kind.declared.modifier)
		collations = append(collations, kind.declared.collation)
	}
	batch.Queue(live.QueryText(queries, "type_names"), oids, modifiers, collations).Query(r.readTypeNames)
}

func (r *reader) readTypeNames(rows pgx.Rows) error {
	names, err := pgx.CollectRows(rows, pgx.RowToStructByPos[typeName])
	if err != nil {
		return err
	}
	for i, name := range names {
		if name.Type == droppedType {
			return live.ErrChanged
		}
		names[i].Type = r.canonicalType(name.Type)
	}
	r.buildColumns(names)
	return nil
}

// canonicalType makes no gap of a type that the grammar lacks. The server knows every type that it prints, so it is opaque.
func (r *reader) canonicalType(printed string) string {
	canonical, _ := r.types.Canonical(printed)
	return canonical
}

// typeKinds are the values of pg_type.typtype for the types that are made of others.
var typeKinds = map[string]schema.TypeKind{"c": schema.Composite, "r": schema.Range}

func (r *reader) queueUserTypes(batch *pgx.Batch) {
	var (
		userType     schema.UserType
		typtype      string
		names, texts []string
	)
	visit := func() error {
		userType.Kind = typeKinds[typtype]
		if typtype != "e" {
			userType.Labels = nil
		}
		if userType.Base != "" {
			userType.Base = r.canonicalType(userType.Base)
		}
		for i, text := range texts {
			if userType.Kind != "" {
				userType.Fields = append(userType.Fields, schema.Field{Name: names[i], Type: r.canonicalType(text)})
			} else {
				check := schema.Constraint{Name: names[i], Kind: schema.Check, Expression: ddl.Unwrapped(dialect.Syntax, text)}
				userType.Checks = append(userType.Checks, check)
			}
		}
		r.catalog.Types = append(r.catalog.Types, userType)
		userType = schema.UserType{}
		return nil
	}
	targets := []any{
		&userType.Schema, &userType.Name, &typtype, &userType.Labels,
		&userType.Base, &userType.NotNull, &userType.Default, &userType.Collation, &names, &texts,
	}
	r.queue(batch, "types", targets, visit)
}

func (r *reader) queueCollations(batch *pgx.Batch) {
	var collation schema.Collation
	r.queue(batch, "collations", []any{&collation.Name, &collation.Locale}, func() error {
		r.catalog.Collations = append(r.catalog.Collations, collation)
		return nil
	})
}
