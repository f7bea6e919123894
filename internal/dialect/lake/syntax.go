package lake

import (
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// sparkSyntax is Spark SQL, with Iceberg's extensions.
var sparkSyntax = &ddl.Syntax{
	Lexicon: ddl.Lexicon{
		Backticks:        true,
		DigitsStartNames: true,
		DoubleQuotedText: true,
		EscapesInStrings: true,
		HashComments:     true,
	},
	Traits: ddl.Traits{
		DatabaseIsSchema:    true,
		TrailingComma:       true,
		CaseBlindCollations: true,
		UnkeptIndexes:       true,
		ModifyResetsNull:    true,
		IgnoresCascade:      true,
	},
	NoBearing: noBearing,
	Grammar:   sparkGrammar,
	Behavior: change.Behavior{
		CaseBlindColumns:   true,
		MayIgnoreTableCase: true,
		NormalizeTable:     dialect.KeyToLayout,
	},
	Type: func(p *ddl.Parser, spec ddl.TypeSpec, c *schema.Column) { c.Type = fromSpark(p, spec) },
}

// flinkSyntax is Flink SQL.
var flinkSyntax = &ddl.Syntax{
	Lexicon: ddl.Lexicon{
		Backticks:        true,
		DigitsStartNames: true,
		EscapesInStrings: true,
		HashComments:     true,
	},
	Traits: ddl.Traits{
		DatabaseIsSchema:    true,
		TrailingComma:       true,
		CaseBlindCollations: true,
		UnkeptIndexes:       true,
		ModifyRestates:      true,
		IgnoresCascade:      true,
	},
	NoBearing: noBearing,
	Grammar:   flinkGrammar,
	Behavior: change.Behavior{
		NormalizeTable: dialect.KeyToLayout,
	},
	Type: func(p *ddl.Parser, spec ddl.TypeSpec, c *schema.Column) { c.Type = fromFlink(p, spec) },
}
