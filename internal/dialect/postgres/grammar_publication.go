package postgres

import (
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
	}
}

func readDropPublications(p *ddl.Parser) {
	optional := p.Accept("IF", "EXISTS")
	p.Each(func() {
		publication := schema.Publication{Name: p.ObjectName()}
		p.EmitOptional(change.Publish{Action: change.DropPublication, Publication: publication}, optional)
	})
}

// readPublication reads the tables, schemas and options that CREATE and ALTER have in common.
func readPublication(p *ddl.Parser, action change.PublishAction, name string) {
	publication := schema.Publication{Name: name}
	p.Accept("FOR")
	publication.AllTables = p.Accept("ALL", "TABLES")

	// An item that does not say what it is, is of the kind of the one before.
	inSchemas := false
	for !p.Done() && !p.IsAny("WITH", "(") {
		if p.Accept("TABLES", "IN", "SCHEMA") {
			inSchemas = true
		} else if p.Accept("TABLE") {
			inSchemas = false
		}

		if inSchemas {
			publication.Schemas = append(publication.Schemas, p.Name())
		} else {
			publication.Tables = append(publication.Tables, readPublishedTable(p))
		}
		p.Accept(",")
	}

	p.Accept("WITH")
	if p.Is("(") {
		p.List(func() { readPublicationOption(p, &publication) })
	}
	p.Emit(change.Publish{Action: action, Publication: publication})
}

func readPublishedTable(p *ddl.Parser) schema.PublishedTable {
	p.Accept("ONLY")
	table := schema.PublishedTable{Table: p.QualifiedName()}
	p.Accept("*")
	if p.Is("(") {
		table.Columns = p.Names()
	}
	if p.Accept("WHERE") {
		table.Where = p.GroupText()
	}
	return table
}

func readPublicationOption(p *ddl.Parser, publication *schema.Publication) {
	option := p.Next().Text
	setting := "true"
	if !p.AtItemEnd() {
		setting = strings.ToLower(p.Value())
	}

	switch option {
	case "PUBLISH":
		isPublished := func(operation string) bool { return strings.Contains(setting, operation) }
		publication.Omits = slices.DeleteFunc([]string{"insert", "update", "delete", "truncate"}, isPublished)
	case "PUBLISH_VIA_PARTITION_ROOT":
		publication.ViaRoot = setting == "true" || setting == "on" || setting == "1"
	case "PUBLISH_GENERATED_COLUMNS":
		publication.Generated = setting == "stored"
	}
}
