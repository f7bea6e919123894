package postgres

import (
	"cmp"
	"strings"
	"sync"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// extension is what an extension has that a table can depend on.
type extension struct {
	types, functions string
	// hasMore is set if it also has what the model cannot trace, such as operator classes for built-in types.
	hasMore bool
}

// knownExtensions leave out the functions that take the extension's own types, since those go with their columns.
var knownExtensions = map[string]extension{
	"citext":        {types: "citext"},
	"cube":          {types: "cube", functions: "cube"},
	"hstore":        {types: "hstore", functions: "hstore"},
	"isn":           {types: "ean13 isbn isbn13 ismn ismn13 issn issn13 upc"},
	"lo":            {types: "lo", hasMore: true},
	"ltree":         {types: "ltree lquery ltxtquery", functions: "text2ltree"},
	"seg":           {types: "seg"},
	"vector":        {types: "vector halfvec sparsevec", hasMore: true},
	"postgis":       {types: "geometry geography box2d box3d", hasMore: true},
	"unaccent":      {functions: "unaccent"},
	"fuzzystrmatch": {functions: "soundex difference levenshtein levenshtein_less_equal metaphone dmetaphone dmetaphone_alt"},
	"uuid-ossp": {functions: `uuid_generate_v1 uuid_generate_v1mc uuid_generate_v3 uuid_generate_v4 uuid_generate_v5
		uuid_nil uuid_ns_dns uuid_ns_oid uuid_ns_url uuid_ns_x500`},
	// Its gen_random_uuid is hidden by the built-in one.
	"pgcrypto": {functions: `armor crypt dearmor decrypt decrypt_iv digest encrypt encrypt_iv gen_random_bytes gen_salt hmac
		pgp_key_id pgp_pub_decrypt pgp_pub_decrypt_bytea pgp_pub_encrypt pgp_pub_encrypt_bytea
		pgp_sym_decrypt pgp_sym_decrypt_bytea pgp_sym_encrypt pgp_sym_encrypt_bytea`},

	"adminpack": {}, "amcheck": {}, "dblink": {}, "pageinspect": {}, "pg_buffercache": {}, "pg_freespacemap": {},
	"pg_prewarm": {}, "pg_stat_statements": {}, "pg_visibility": {}, "pgrowlocks": {}, "pgstattuple": {}, "tablefunc": {},
}

func extensionWith(name string) string {
	return extensionsByObject()[name]
}

var extensionsByObject = sync.OnceValue(func() map[string]string {
	byObject := map[string]string{}
	for name, known := range knownExtensions {
		for object := range strings.FieldsSeq(known.types + " " + known.functions) {
			byObject[object] = name
		}
	}
	return byObject
})

func (x extension) objectsIn(schemaName string) []change.Object {
	var objects []change.Object
	add := func(kind change.ObjectKind, names string) {
		for name := range strings.FieldsSeq(names) {
			objects = append(objects, change.Object{Kind: kind, Name: schema.Name{Schema: schemaName, Name: name}})
		}
	}
	add(change.TypeObject, x.types)
	add(change.FunctionObject, x.functions)
	return objects
}

func readCreateExtension(p *ddl.Parser) {
	p.Accept("IF", "NOT", "EXISTS")
	name := p.Name()
	state := stateOf(p)
	if known := state.extensions[name]; known != "" && state.schemaMayExist(known) {
		return
	}

	schemaName := cmp.Or(p.Session.Schema, defaultSchema)
	p.Accept("WITH")
	for ; !p.Done(); p.Next() {
		if p.Accept("SCHEMA") && p.Peek().IsName() {
			schemaName = p.Name()
		}
	}

	state.extensions[name] = schemaName
	for _, object := range knownExtensions[name].objectsIn(schemaName) {
		state.add(object.Kind, object.Name)
	}
	p.Session.ForgetTypes()
}

func (s *scriptState) schemaMayExist(name string) bool {
	exists, isKnown := s.schemas[name]
	return exists || !isKnown
}

// extensionObjects lists what an extension has, in the schema where it is now.
func (s *scriptState) extensionObjects(name string) []change.Object {
	return knownExtensions[name].objectsIn(cmp.Or(s.extensions[name], defaultSchema))
}

func readAlterExtension(p *ddl.Parser) {
	name := p.Name()
	if !p.Accept("SET", "SCHEMA") {
		return
	}
	to := p.Name()

	state := stateOf(p)
	for _, object := range state.extensionObjects(name) {
		moveObject(p, object.Kind, object.Name, schema.Name{Schema: to, Name: object.Name.Name})
	}
	state.extensions[name] = to
}

func readDropExtensions(p *ddl.Parser) {
	state := stateOf(p)
	p.Accept("IF", "EXISTS")
	p.Each(func() {
		name := p.Name()
		if known, isKnown := knownExtensions[name]; p.EndsInCascade() && (!isKnown || known.hasMore) {
			failAtCascade(p, "the extension "+name)
		}
		dropObjects(p, state.extensionObjects(name)...)
		state.extensions[name] = ""
	})
}
