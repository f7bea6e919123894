package ddl

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/schema"
)

// Syntax is all that sets one dialect's DDL apart. Only Type is required.
type Syntax struct {
	// Fold is what the engine does to an unquoted name.
	Fold Case
	// CutsNamesAt is the length in bytes beyond which a name is cut in silence, or 0.
	CutsNamesAt int

	Lexicon   Lexicon
	Scripting Scripting
	Wrapping  Wrapping
	Traits    Traits
	Keywords  Keywords
	NoBearing NoBearing
	Grammar   Grammar
	Code      Code
	// Behavior is what the engine does unasked when it applies a change.
	Behavior change.Behavior

	// Type sets a column's type in its one spelling, and whatever the type implies.
	Type func(p *Parser, spec TypeSpec, c *schema.Column)
	// FinishColumn runs when a column has been read. It may add constraints to t.
	FinishColumn func(t *schema.Table, c *schema.Column)
	// FinishTable runs when a CREATE TABLE has been read.
	FinishTable func(t *schema.Table)
	// Transcript is given the start of a text. It returns nil unless that is what a client has printed.
	Transcript func(head string, script *Rewrite) Transcript
	// NewState makes the [State] of a session, for a grammar that calls [Parser.State].
	NewState func() State
}

// Case is what an engine does to an unquoted name.
type Case uint8

// The ways to fold a name.
const (
	KeepCase Case = iota
	UpperCase
	LowerCase
)

// Lexicon says how text is cut into tokens. The zero value is standard SQL.
type Lexicon struct {
	// Backticks makes `x` a quoted name.
	Backticks bool
	// UnicodeNames makes U&"\0078" a quoted name.
	UnicodeNames bool
	// HashInNames allows # in an unquoted name.
	HashInNames bool
	// DigitsStartNames makes 2fa and 0x1F one word each.
	DigitsStartNames bool

	// DoubleQuotedText makes "x" a string, wherever a name is not expected.
	DoubleQuotedText bool
	// DollarQuotes makes $$x$$ and $tag$x$tag$ strings.
	DollarQuotes bool
	// ChosenQuotes makes q'[x]' a string, with any delimiter in place of the brackets.
	ChosenQuotes bool

	// EscapesInStrings gives strings backslash escapes.
	EscapesInStrings bool
	// EscapesInNames gives quoted names backslash escapes.
	EscapesInNames bool
	// EscapeStrings makes E'x' a string with backslash escapes.
	EscapeStrings bool

	// HashComments makes # start a comment that ends with its line.
	HashComments bool
	// DashesNeedBlank is set where -- inside a statement starts a comment only before a blank.
	DashesNeedBlank bool
	// NestedComments lets a block comment hold others.
	NestedComments bool
	// ExecutableComment is asked at each /*. If the server runs the comment's text,
	// it returns the length of what opens the comment, and otherwise 0.
	ExecutableComment func(l *Lexer) int
}

// Scripting says how the engine's client cuts a script into statements.
type Scripting struct {
	// Command is asked where a statement could start. It consumes a command to the
	// client, if one comes next. By default that is a line which starts with a backslash.
	Command func(l *Lexer) (Command, bool)
	// Terminator is asked at each slash and backslash. It consumes what ends a
	// statement as a semicolon does, if that comes next. By default that is \g.
	Terminator func(l *Lexer) Ending
	// StartsStatement reports whether two words at the start of a line can only begin a
	// statement, which shows that the last one lacks its terminator. It is asked only for
	// ALTER, CREATE, DROP and GRANT. The default is [StartsStatement].
	StartsStatement func(verb, object string) bool

	// BlockVerbs start procedural code, whose semicolons do not end the statement.
	BlockVerbs Words
	// RoutineKinds are further objects whose CREATE holds procedural code.
	RoutineKinds Words
	// EndsCode is asked before each token of procedural code, and consumes the terminator
	// if it reports true. By default code ends at a semicolon outside any BEGIN and END.
	EndsCode func(l *Lexer, code []Token) bool

	// SkipRows consumes the rows of data that follow a statement, if it has any.
	SkipRows func(l *Lexer, statement []Token)
	// FollowSettings sees each statement that is sent, for the settings that change how later text is read.
	FollowSettings func(c *Client, statement []Token)

	// CommandsInStatements is set where Command is also asked at each backslash inside a statement.
	CommandsInStatements bool
	// BracketsHoldSemicolons is set where a semicolon inside brackets ends no statement.
	BracketsHoldSemicolons bool
	// AtomicBlocksOnly is set where BEGIN ATOMIC alone opens a block in a routine.
	AtomicBlocksOnly bool

	// VariableMark starts a reference to one of the client's variables, until the script names another.
	VariableMark string
	// Variable reports whether the tokens start with such a reference.
	Variable func(c *Client, tokens []Token) (Reference, bool)
	// CatalogPrefix starts the names of the tables whose rows are the schema. Statements that change those are parsed.
	CatalogPrefix string
	// Dumps are the programs whose scripts show whether they are whole.
	Dumps []Dump
}

// Traits shape the shared grammar.
type Traits struct {
	// PartsHaveOwners is set when an index or a trigger can be in another schema than its table.
	PartsHaveOwners bool
	// DescIsFunction is set when DESC makes an index function-based.
	DescIsFunction bool
	// ViewsAreLogged is set when the changes to a materialized view can be captured.
	ViewsAreLogged bool
	// DatabaseIsSchema is set where the two words mean one thing.
	DatabaseIsSchema bool
	// TransactionalDDL is set where a rollback undoes DDL.
	TransactionalDDL bool
	// LengthCountsBytes is set where the function LENGTH does not count characters.
	LengthCountsBytes bool
	// JSONChecksAreLax is set where IS JSON, unless it says STRICT, also takes names without quotes and the like.
	JSONChecksAreLax bool
	// QuotedRoutines is set where a routine's body is the string after AS.
	QuotedRoutines bool

	// QueriesGiveOnlyTypes is set where a table that is made from a query gets no NOT NULL and no comment.
	QueriesGiveOnlyTypes bool
	// RenamesIntoSession is set where a table's new name, unless it has a schema, is in the session's.
	RenamesIntoSession bool
	// RefersToSiblings is set where a foreign key's parent, unless it has a schema, is in the child's.
	RefersToSiblings bool
	// EmptyTables allows a table with no columns.
	EmptyTables bool
	// TrailingComma allows a comma after the last of a table's columns.
	TrailingComma bool
	// LikeCopiesKeys is set where (LIKE t) copies keys and defaults unasked.
	LikeCopiesKeys bool

	// UntypedColumns lets CREATE TABLE leave out a column's type, for a foreign key to lend it one.
	UntypedColumns bool
	// NotNullIsCheck is set where a named NOT NULL is a check constraint.
	NotNullIsCheck bool
	// CaseBlindCollations is set where a collation is a word or a string in any case, not an object in a schema.
	CaseBlindCollations bool
	// DefaultCollation is the collation that stands for none.
	DefaultCollation string

	// KeysLookLikeIndexes gives a key an index's name before its columns, and an index's options after them.
	KeysLookLikeIndexes bool
	// PluralConstraints lets CONSTRAINTS stand for CONSTRAINT.
	PluralConstraints bool
	// OperatorClasses allows a collation and an operator class after a column of an index.
	OperatorClasses bool
	// PrefixLengths allows name(10) in a key, for a column's first characters.
	PrefixLengths bool
	// UnkeptIndexes is set where the model keeps no index or constraint, so that a dropped one may be unknown.
	UnkeptIndexes bool

	// ModifyRestates is set where MODIFY replaces a column's whole definition.
	ModifyRestates bool
	// ModifyResetsNull is set where a new type in MODIFY also says whether the column takes NULL.
	ModifyResetsNull bool
	// IgnoresCascade is set where CASCADE after a dropped column or key does nothing.
	IgnoresCascade bool
}

// Keywords are a dialect's additions to the words by which the shared grammar finds its way.
type Keywords struct {
	// Modifiers can stand between CREATE and the kind of object.
	Modifiers Words
	// ColumnOptions start a clause of a column, so they end a default and are no type.
	ColumnOptions Words
	// KeyKinds can stand for CONSTRAINT before a key's name in ALTER TABLE.
	KeyKinds Words
}

// Hook reads one statement or clause that is a dialect's own, and reports whether
// it did. If it did not, it has consumed nothing. Any hook may be nil.
type Hook func(p *Parser) bool

func (hook Hook) reads(p *Parser) bool { return hook != nil && hook(p) }

// HookOn is a [Hook] for a clause of something that is being read.
type HookOn[T any] func(p *Parser, subject T) bool

func (hook HookOn[T]) reads(p *Parser, subject T) bool { return hook != nil && hook(p, subject) }

// Grammar holds a dialect's own statements and clauses. Each hook is asked before the shared grammar.
type Grammar struct {
	// Statement is asked at a statement's first word.
	Statement Hook
	// Create, Alter and Drop are asked at the kind of object.
	Create HookOn[Modifiers]
	Alter  Hook
	Drop   Hook
	// Setting is asked at the value of a variable that a statement sets.
	Setting HookOn[Setting]
	// DatabaseOption is asked at each clause of a database or schema.
	DatabaseOption HookOn[*change.CreateSchema]

	// AfterTableName consumes what may follow the name in CREATE TABLE and ALTER TABLE.
	AfterTableName func(p *Parser)
	// TableBody is asked where a table's list of columns would start.
	TableBody HookOn[*TableDefinition]
	// TableItem is asked at each item of that list.
	TableItem HookOn[*schema.Table]
	// TableOption is asked at each clause after that list.
	TableOption HookOn[*TableDefinition]
	// QueryColumns works out the columns of a query that is more than a plain copy, or abandons the statement.
	QueryColumns func(*Parser) []schema.Column
	// ColumnOption is asked at each clause after a column's type.
	ColumnOption HookOn[*ColumnDefinition]
	// IndexOption is asked at each clause after an index's columns.
	IndexOption HookOn[*schema.Index]
	// TriggerClause is asked at each word between a trigger's table and its body.
	TriggerClause HookOn[*change.AddTrigger]

	// Action is asked at each action of an ALTER TABLE.
	Action Hook
	// OrderActions puts the changes of an ALTER TABLE into the order in which they take effect.
	OrderActions func(written []change.Change) []change.Change
	// AddItem is asked at each item of an ADD that is neither a constraint nor said to be a column.
	AddItem Hook
	// AtAction reports whether an action starts here with no comma before it. It consumes nothing.
	AtAction func(p *Parser) bool

	// PartitioningClause is asked at each clause after a partition key.
	PartitioningClause HookOn[*schema.Partitioning]
	// PartitionClause is asked at a partition's bound, and at each clause after it.
	PartitionClause HookOn[*schema.Partition]
	// BoundFunction works out a call in a partition's bound, and writes the result as a literal.
	BoundFunction func(call Call) (literal string, known bool)
}

// Words is a set of keywords, in upper case.
type Words map[string]bool

// NewWords makes a set from words with blanks between them.
func NewWords(text string) Words {
	words := Words{}
	for word := range strings.FieldsSeq(text) {
		words[word] = true
	}
	return words
}
