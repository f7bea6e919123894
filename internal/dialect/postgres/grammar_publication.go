package postgres

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

func readAlterPublication(p *ddl.Parser) {
	name := p.Name()
	switch {
	case p.Is("SET", "("):
		p.Next()
		readPublication(p, change.SetPublicationOptions, name)
	case p.Accept("SET"):
		readPublication(p, change.SetPublicationTables, name)
	case p.Accept("ADD"):
		readPublication(p, change.AddToPublication, name)
	case p.Accept("DROP"):
		readPublication(p, change.DropFromPublication, name)
	case p.Accept("RENAME", "TO"):
		p.Emit(change.Publish{Action: change.RenamePublication, Publication: schema.Publication{Name: name}, To: p.Name()})
	default:
		p.Expect("OWNER", "TO")
	}
}

func readDropPublications(p *ddl.Parser) {
	optional := p.Accept("IF", "EXISTS")
	p.Each(func() {
		publication := schema.Publication{Name: p.Name()}
		p.EmitOptional(change.Publish{Action: change.DropPublication, Publication: publication}, optional)
	})
}

// readPublication reads the tables, schemas and options that CREATE and ALTER have in common.
func readPublication(p *ddl.Parser, action change.PublishAction, name string) {
	op := change.Publish{Action: action, Publication: schema.Publication{Name: name}}
	p.Accept("FOR")
	op.Publication.AllTables = p.Accept("ALL", "TABLES")

	// An item that does not say what it is, is of the kind of the one before.
	inSchemas := false
	for more := !op.Publication.AllTables && !p.Done() && !p.IsAny("WITH", "("); more; more = p.Accept(",") {
		if p.Accept("TABLES", "IN", "SCHEMA") {
			inSchemas = true
		} else if p.Accept("TABLE") {
			inSchemas = false
		}

		switch {
		case !inSchemas:
			readPublishedTable(p, &op)
		case p.Accept("CURRENT_SCHEMA"):
			op.Publication.Schemas = append(op.Publication.Schemas, cmp.Or(p.Session.Schema, defaultSchema))
		default:
			op.Publication.Schemas = append(op.Publication.Schemas, p.Name())
		}
	}

	if action == change.SetPublicationOptions {
		op.KeepsOmits = true
		op.KeepsViaRoot = true
		op.KeepsGenerated = true
	}
	p.Accept("WITH")
	if p.Is("(") {
		p.List(func() { readPublicationOption(p, &op) })
	}
	expectEnd(p)
	p.Emit(op)
}

func readPublishedTable(p *ddl.Parser, op *change.Publish) {
	only := p.Accept("ONLY")
	table := schema.PublishedTable{Table: p.QualifiedName()}
	p.Accept("*")
	if p.Is("(") {
		table.Columns = p.Names()
	}
	if p.Accept("WHERE") {
		table.Where = p.GroupText()
	}

	op.Publication.Tables = append(op.Publication.Tables, table)
	if only {
		op.Only = append(op.Only, table.Table)
	}
}

func readPublicationOption(p *ddl.Parser, op *change.Publish) {
	option := p.Name()
	setting := "true"
	if !p.AtItemEnd() {
		setting = strings.ToLower(p.Value())
	}

	switch option {
	case "publish":
		isPublished := func(operation string) bool { return strings.Contains(setting, operation) }
		op.Publication.Omits = slices.DeleteFunc([]string{"insert", "update", "delete", "truncate"}, isPublished)
		op.KeepsOmits = false
	case "publish_via_partition_root":
		op.Publication.ViaRoot = isTrue(setting)
		op.KeepsViaRoot = false
	case "publish_generated_columns":
		op.Publication.Generated = setting == "stored"
		op.KeepsGenerated = false
	default:
		p.Fail("%.40s is no option of a publication that driftcheck knows; check it, or read the database live", option)
	}
}
