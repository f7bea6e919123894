package definition

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/text/secret"
	"github.com/driftcheck/driftcheck/schema"
)

// Keeper follows statements, and keeps the definitions that they leave.
type Keeper struct {
	language *Language
	// whole is schema.Definitions.Whole.
	whole bool
	// FindTable gives a table as it is after the statement in hand, or nil. For a partition it may give the root.
	FindTable func(name schema.Name) *schema.Table

	// all is in the order of creation. A definition that was dropped has no Kind.
	all []*schema.Definition
	// byName finds definitions by their own names and by those of their tables. It keeps those that have since been renamed.
	byName map[string][]*schema.Definition
	// mentions holds the names in each view's or trigger's text. It is filled at the first CASCADE.
	mentions map[*schema.Definition]map[string]bool

	// text is the statement in hand as it was printed, or "" if it has to be put together from its tokens.
	text string
}

// NewKeeper starts from some definitions, which it leaves as they are. Unless whole is set it keeps only
// the extensions, and what can stand in the way of a new type: views, rules, policies and triggers.
func NewKeeper(language *Language, whole bool, start []schema.Definition) *Keeper {
	k := &Keeper{
		language:  language,
		whole:     whole,
		FindTable: func(schema.Name) *schema.Table { return nil },
		byName:    map[string][]*schema.Definition{},
		mentions:  map[*schema.Definition]map[string]bool{},
	}
	for _, d := range start {
		d.Alterations = slices.Clone(d.Alterations)
		d.Settings = slices.Clone(d.Settings)
		d.Privileges = slices.Clone(d.Privileges)
		k.add(d)
	}
	return k
}

// List returns the definitions so far.
func (k *Keeper) List() []schema.Definition {
	list := slices.Grow([]schema.Definition(nil), len(k.all))
	for _, d := range k.all {
		hasAttributes := len(d.Settings) > 0 || len(d.Privileges) > 0 || d.Owner != ""
		addsNothing := d.SQL == "" && d.Comment == "" && !hasAttributes
		if d.Kind != "" && (!addsNothing || d.Kind == Sequence || d.Kind == Schema) {
			list = append(list, *d)
		}
	}
	return list
}

// Read follows a statement by its text, in a session on one of the schemas.
func (k *Keeper) Read(inSchema, statement string, changes ...change.Change) {
	p := ddl.ParserOf(k.language.Syntax, statement)
	p.Session.Schema = inSchema
	k.text = statement
	k.Follow(p, changes)
	k.text = ""
}

// Follow takes in a statement, with the changes that the grammar has made of it.
func (k *Keeper) Follow(p *ddl.Parser, changes []change.Change) {
	if !k.whole && len(k.all) == 0 && (p.Is("CREATE", "TABLE") || !p.Is("CREATE")) {
		return
	}
	cascades := !p.Done() && p.EndsInCascade()
	for _, c := range changes {
		k.followChange(c, cascades)
	}

	// The grammar has judged the statement. What cannot be read here has a name that only the client knows.
	ddl.Succeeds(func() {
		switch tokens := p.Rest(); {
		case p.Accept("CREATE"):
			k.create(p, tokens)
		case p.Accept("ALTER"):
			k.alter(p, tokens)
		case p.Accept("DROP"):
			k.drop(p)
		case p.Accept("COMMENT", "ON"):
			k.comment(p)
		case p.IsAny("GRANT", "REVOKE"):
			k.grant(p)
		}
	})
}

func (k *Keeper) add(d schema.Definition) *schema.Definition {
	added := &d
	k.all = append(k.all, added)
	k.list(added)
	return added
}

// list makes a definition findable under the names that it has now.
func (k *Keeper) list(d *schema.Definition) {
	for _, name := range []string{d.Name, d.Table} {
		if name != "" && !slices.Contains(k.byName[name], d) {
			k.byName[name] = append(k.byName[name], d)
		}
	}
}

// inSchema reports whether a definition is in a schema. Where there is no default one, an unnamed schema may be any.
func (k *Keeper) inSchema(d *schema.Definition, name string) bool {
	usual := k.language.Syntax.Behavior.DefaultSchema
	mayBeAny := usual == "" && (d.Schema == "" || name == "")
	return mayBeAny || cmp.Or(d.Schema, usual) == cmp.Or(name, usual)
}

// find returns the definition that a statement means, or nil. The test picks among those of the name.
func (k *Keeper) find(name schema.Name, test func(*schema.Definition) bool) *schema.Definition {
	for _, d := range k.byName[name.Name] {
		isInSchema := k.inSchema(d, name.Schema) || d.Kind == Extension || d.Kind == Schema
		if d.Kind != "" && d.Name == name.Name && isInSchema && test(d) {
			return d
		}
	}
	return nil
}

func (k *Keeper) findRelation(name schema.Name) *schema.Definition {
	return k.find(name, func(d *schema.Definition) bool { return isRelation(d.Kind) })
}

// partsOf lists what is on a table or a view, and the sequences that its columns own.
func (k *Keeper) partsOf(table schema.Name) []*schema.Definition {
	return slices.DeleteFunc(slices.Clone(k.byName[table.Name]), func(d *schema.Definition) bool {
		return d.Kind == "" || d.Table != table.Name || !k.inSchema(d, table.Schema)
	})
}

// reference is an object as a statement names it.
type reference struct {
	kind  schema.DefinitionKind
	name  schema.Name
	table string
	// arguments is nil if none are stated.
	arguments *string
}

// readReference reads what follows an object's name in ALTER, DROP, COMMENT and GRANT to tell it from others.
func (k *Keeper) readReference(p *ddl.Parser, kind schema.DefinitionKind, path []string) reference {
	r := reference{kind: kind, name: p.Qualify(path)}
	switch {
	case IsRoutine(kind) && p.Is("("):
		r.arguments = new(k.language.argumentsOf(p, p.Group()))
	case IsOnTable(kind) && p.Accept("ON"):
		p.Accept("DOMAIN")
		table := p.QualifiedName()
		r.name.Schema = table.Schema
		r.table = table.Name
	}
	return r
}

func (k *Keeper) resolve(r reference) *schema.Definition {
	return k.find(r.name, func(d *schema.Definition) bool {
		areRoutines := k.language.Overloads && IsRoutine(d.Kind) && IsRoutine(r.kind)
		isOfKind := d.Kind == r.kind || isRelation(d.Kind) && isRelation(r.kind) || areRoutines
		hasArguments := r.arguments == nil || d.Arguments == *r.arguments
		return isOfKind && hasArguments && (r.table == "" || d.Table == r.table)
	})
}

// resolveOrAdd also finds the tables, keys and types that are in the model, and have needed no definition so far.
func (k *Keeper) resolveOrAdd(r reference) *schema.Definition {
	if found := k.resolve(r); found != nil || !k.whole {
		return found
	}
	if !slices.Contains([]schema.DefinitionKind{Table, Type, Index, Constraint}, r.kind) {
		return nil
	}
	return k.add(schema.Definition{Kind: r.kind, Schema: r.name.Schema, Name: r.name.Name, Table: r.table})
}

// passwordInText finds the password of a connection string, and one that follows its keyword.
var passwordInText = regexp.MustCompile(
	`(?i)('[^'\n]*\b(?:host|hostaddr|dbname|user|port|server|uid)=[^'\n]*\b(?:password|pwd)\s*=\s*|'\s*password=)` +
		`(?:''[^']*''|[^\s;']+)` +
		`|(\b(?:IDENTIFIED\s+BY|PASSWORD)\s+'+)[^']+`)

// setText keeps a statement without the passwords that it may hold.
func setText(d *schema.Definition, text string) {
	d.SQL = passwordInText.ReplaceAllString(secret.HideInURLs(text), "${1}${2}"+secret.Mask)
	d.Alterations = nil
	d.Inexact = ""
	if d.SQL != text {
		d.Inexact = "a password in it is not kept"
	}
}

// The settings that code keeps of the session which made it. Only an event has a time zone.
const (
	SQLMode  = "sql_mode"
	TimeZone = "time_zone"
)

// SetOnLast gives the definition that was last added a setting that its statement does not show.
func (k *Keeper) SetOnLast(setting schema.Setting) {
	if len(k.all) > 0 {
		set(k.all[len(k.all)-1], setting)
	}
}

// SetOwner does what an ALTER TABLE ... OWNER TO of each table would. The owner is in the engine's own SQL.
func (k *Keeper) SetOwner(tables []schema.Name, owner string) {
	ddl.Succeeds(func() { owner = readAccount(ddl.ParserOf(k.language.Syntax, owner)) })
	for _, table := range tables {
		if d := k.resolveOrAdd(reference{kind: Table, name: table}); d != nil {
			d.Owner = owner
		}
	}
}

// FindIn returns a FindTable for a catalog.
func FindIn(cat *schema.Catalog) func(schema.Name) *schema.Table {
	tables := make(map[schema.Name]*schema.Table, len(cat.Tables))
	for _, table := range cat.Tables {
		tables[table.ID()] = table
		for level := range catalog.Levels(table.Partitioning) {
			for _, partition := range level.Partitions {
				name := schema.Name{Schema: cmp.Or(partition.Schema, table.Schema), Name: partition.Name}
				tables[name] = cmp.Or(tables[name], table)
			}
		}
	}
	return func(name schema.Name) *schema.Table { return tables[name] }
}
