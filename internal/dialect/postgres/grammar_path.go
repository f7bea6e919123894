package postgres

import (
	"cmp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

const (
	temporarySchema = "pg_temp"
	userSchema      = "$user"
)

// settings decide what a name without a schema means. A nil path is one that is not set.
type settings struct {
	searchPath, connectionPath []string
	// role is empty while it is the one that logged in, whose schema is taken not to exist.
	role    string
	isLocal bool
}

// set changes the settings for the session, or if local only until the transaction ends.
func (s *scriptState) set(local bool, edit func(*settings)) {
	hadPath := s.path() != nil
	if local {
		s.settings.isLocal = true
	} else {
		edit(&s.lasting)
	}
	edit(&s.settings)

	// A caller may have given the session a schema, which holds until the script sets a path.
	if hadPath || s.path() != nil {
		s.session.Schema = ""
		s.pathChanged()
	}
}

// path is the search path, or nil while only the default schema is on it.
func (s *scriptState) path() []string {
	switch {
	case s.settings.searchPath != nil:
		return s.settings.searchPath
	case s.settings.connectionPath != nil:
		return s.settings.connectionPath
	case s.settings.role != "":
		return []string{userSchema, defaultSchema}
	}
	return nil
}

// searched lists the schemas of the path that exist. One that the script never mentions is taken to.
func (s *scriptState) searched() []string {
	var schemas []string
	for _, name := range s.path() {
		exists, isKnown := s.schemas[name]
		switch {
		case name == userSchema && s.schemas[s.settings.role]:
			schemas = append(schemas, s.settings.role)
		case name == userSchema, name == "pg_catalog", name == "":
		case exists || !isKnown:
			schemas = append(schemas, name)
		}
	}
	return schemas
}

// pathChanged gives the session the schema that takes new objects.
func (s *scriptState) pathChanged() {
	s.session.ForgetTypes()
	if s.path() == nil {
		return
	}

	s.session.Schema = ""
	schemas := s.searched()
	isImplied := s.settings.searchPath == nil && slices.Equal(schemas, []string{defaultSchema})
	if len(schemas) > 0 && !isImplied {
		s.session.Schema = schemas[0]
	}
}

// find returns the first schema on the search path that has an object, or "".
func (s *scriptState) find(kind change.ObjectKind, name string) string {
	schemas := s.searched()
	if s.path() == nil {
		schemas = []string{cmp.Or(s.session.Schema, defaultSchema)}
	}
	if kind != change.FunctionObject && !slices.Contains(schemas, temporarySchema) {
		schemas = slices.Insert(schemas, 0, temporarySchema)
	}

	for _, schemaName := range schemas {
		if s.has(kind, schema.Name{Schema: schemaName, Name: name}) {
			return schemaName
		}
	}
	if kind != relation && kind != change.SequenceObject {
		return ""
	}
	for _, schemaName := range schemas {
		if s.mayHaveMadeUp(schema.Name{Schema: schemaName, Name: name}) {
			return schemaName
		}
	}
	return ""
}

func (s *scriptState) has(kind change.ObjectKind, name schema.Name) bool {
	if s.get(kind, name) != nil {
		return true
	}
	if name.Schema == temporarySchema {
		return false // the editor still has those that were discarded
	}
	// What the script has not touched may have been there before it.
	_, isTouched := s.names[name.Schema][localName{kind, name.Name}]
	_, isSchemaTouched := s.schemas[name.Schema]
	isInModel := kind == relation || kind == change.TypeObject
	mayBeOlder := isInModel && !isTouched && !isSchemaTouched
	exists := s.session.Exists
	return mayBeOlder && exists != nil && exists(change.Object{Kind: kind, Name: name})
}

// SchemaOf returns the schema that a relation's bare name means.
func (s *scriptState) SchemaOf(name string) string {
	if s.newName.Name == name {
		created := s.newName
		s.newName = schema.Name{}
		return created.Schema
	}
	if s.path() == nil && len(s.names[temporarySchema]) == 0 && !s.outsideDefault[name] {
		return s.session.Schema
	}

	found := s.find(relation, name)
	if found == defaultSchema && s.session.Schema == "" && !s.outsideDefault[name] {
		return ""
	}
	return cmp.Or(found, s.session.Schema)
}

// qualifierIn says what must stand before a bare name in a table's expressions, for it to mean the same without the search path.
// A serial column's sequence is made beside that table, whatever the path.
func (s *scriptState) qualifierIn(table schema.Name) func(change.Object) string {
	return func(object change.Object) string {
		name := object.Name.Name
		found := s.find(object.Kind, name)
		looksSerial := object.Kind == change.SequenceObject && strings.HasPrefix(name, table.Name+"_") && strings.HasSuffix(name, "_seq")
		if looksSerial && s.get(object.Kind, schema.Name{Schema: found, Name: name}) == nil {
			return qualifierOf(table.Schema)
		}
		return qualifierOf(found)
	}
}

func qualifierOf(schemaName string) string {
	if schemaName == "" || schemaName == defaultSchema {
		return ""
	}
	return quote(schemaName) + "."
}

// readName reads the name of an object that exists.
func readName(p *ddl.Parser, kind change.ObjectKind) schema.Name {
	path := p.Path()
	if len(path) > 1 || kind == relation {
		return p.Qualify(path)
	}
	found := stateOf(p).find(kind, path[0])
	if found == "" || found == defaultSchema && p.Session.Schema == "" {
		found = p.Session.Schema
	}
	return schema.Name{Schema: found, Name: path[0]}
}

// readNewName reads the name of an object that is being created.
func readNewName(p *ddl.Parser) schema.Name {
	path := p.Path()
	if len(path) > 1 {
		return p.Qualify(path)
	}
	return schema.Name{Schema: p.Session.Schema, Name: path[0]}
}

// readSet reads the forms of SET that have no equals sign, and reports whether this is one.
func readSet(p *ddl.Parser) bool {
	set := *p
	set.Expect("SET")
	local := set.Accept("LOCAL")
	if !set.Is("SESSION", "AUTHORIZATION") {
		set.Accept("SESSION")
	}

	switch {
	case set.Accept("SCHEMA"):
		setSearchPath(p, local, readSearchPath(&set))
	case set.Accept("ROLE"), set.Accept("SESSION", "AUTHORIZATION"):
		set.AcceptAny("TO", "=")
		setRole(p, local, readRole(&set))
	default:
		return false
	}
	return true
}

// readReset follows RESET and DISCARD.
func readReset(p *ddl.Parser) {
	discards := p.Next().Is("DISCARD")
	what := strings.ToUpper(p.Next().Text)
	if what == "SEARCH_PATH" || what == "ALL" {
		setSearchPath(p, false, nil)
	}
	if what == "ROLE" || what == "SESSION" || discards && what == "ALL" {
		setRole(p, false, "")
	}
	if discards && slices.Contains([]string{"ALL", "TEMP", "TEMPORARY"}, what) {
		stateOf(p).dropTemporary()
	}
}

func readSetting(p *ddl.Parser, setting ddl.Setting) bool {
	switch {
	case setting.Name == "SEARCH_PATH" && setting.Scope == "SYSTEM": // it waits for a reload
	case strings.EqualFold(setting.Name, "search_path"):
		setSearchPath(p, setting.Scope == "LOCAL", readSearchPath(p))
	case setting.Name == "WAL_LEVEL":
		p.Emit(change.SetLogging{Logging: schema.Logging{WALLevel: strings.ToLower(p.Value())}})
	default:
		return false
	}
	return true
}

func setSearchPath(p *ddl.Parser, local bool, path []string) {
	if local {
		holdsUntilCommit(p)
	}
	stateOf(p).set(local, func(current *settings) { current.searchPath = path })
}

func setRole(p *ddl.Parser, local bool, role string) {
	if local {
		holdsUntilCommit(p)
	}
	state := stateOf(p)
	state.mayOwn(role)
	state.set(local, func(current *settings) { current.role = role })
}

// readRole gives "" for the role that is in use, and for one that a client fills in.
func readRole(p *ddl.Parser) string {
	switch {
	case p.AcceptAny("NONE", "DEFAULT", "CURRENT_USER", "CURRENT_ROLE", "SESSION_USER"):
		return ""
	case p.Peek().Kind == ddl.String:
		return p.Next().Text
	case p.Peek().IsName():
		return p.Name()
	}
	return ""
}

// readSearchPath gives nil for DEFAULT. A string is one schema's name, whatever commas it holds.
func readSearchPath(p *ddl.Parser) []string {
	if p.Accept("DEFAULT") {
		return nil
	}

	path := []string{}
	p.Each(func() {
		switch {
		case p.Peek().Kind == ddl.String:
			// No schema has a comma in its name; the writer meant a list.
			for name := range strings.SplitSeq(p.Next().Text, ",") {
				path = append(path, strings.Trim(name, ` "`))
			}
		case p.Peek().IsName():
			path = append(path, p.Name())
		default:
			p.SkipItem() // a variable, which stands for the schema that bare names are in
			path = append(path, defaultSchema)
		}
	})
	return path
}

// readSetConfig follows each set_config('search_path', ...) in a SELECT. pg_dump writes one.
func readSetConfig(p *ddl.Parser) {
	for call := *p; !call.Done(); call.Next() {
		if !call.Is("SET_CONFIG", "(") || !strings.EqualFold(call.Ahead(2).Text, "search_path") {
			continue
		}
		if call.Ahead(4).Kind != ddl.String || !call.Ahead(5).Is(",") {
			p.Fail("the search path is worked out at run time, so later names cannot be known; write it out in SET search_path")
		}
		setSearchPath(p, isTrue(call.Ahead(6).Text), parseSearchPath(p, call.Ahead(4).Text))
	}
}

// parseSearchPath reads the setting's text, in which names are quoted as in SQL.
func parseSearchPath(p *ddl.Parser, text string) []string {
	path := []string{}
	for name := range strings.SplitSeq(text, ",") {
		name = strings.TrimSpace(name)
		if strings.HasPrefix(name, `"`) {
			path = append(path, p.Sub(ddl.Tokenize(p.Syntax, name)).Name())
		} else {
			path = append(path, strings.ToLower(name))
		}
	}
	return path
}

func isTrue(setting string) bool {
	return slices.Contains([]string{"true", "t", "on", "yes", "y", "1"}, strings.ToLower(setting))
}

// readConnectionPath follows ALTER DATABASE or ROLE ... SET search_path, which holds from the next connection on.
// A database is taken to be this one, and a role the one that runs the script, unless the script made it.
func readConnectionPath(p *ddl.Parser) {
	state := stateOf(p)
	alter := *p
	path := &state.databasePath
	if !alter.Next().Is("DATABASE") {
		path = &state.rolePath
		if _, isMade := state.ownsNothing[readRole(&alter)]; isMade {
			return
		}
	}

	alter.Advance(max(0, ddl.IndexOf(alter.Rest(), "SET", "RESET")))
	switch {
	case alter.Accept("SET", "SEARCH_PATH", "FROM"):
		*path = state.path()
	case alter.Accept("SET", "SEARCH_PATH"):
		alter.Next()
		*path = readSearchPath(&alter)
	case alter.Is("RESET", "SEARCH_PATH"), alter.Is("RESET", "ALL"):
		*path = nil
	}
}
