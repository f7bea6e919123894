package oracle

import (
	"regexp"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/schema"
)

// otherDialects are forms that people bring from other engines. Each is matched against a statement's words.
var otherDialects = []struct {
	form *regexp.Regexp
	why  string
}{
	{regexp.MustCompile(`^ALTER TABLE .*\bADD (\( )?COLUMN `), "write ADD (name type), without the word COLUMN (ORA-00904)"},
	{regexp.MustCompile(`^ALTER TABLE .*\b(ALTER|MODIFY) COLUMN \S+ (?:[^SN]|S[^U]|N[^O])`), "write MODIFY (name type) (ORA-00905)"},
	{regexp.MustCompile(`\bNOT NULL DEFAULT\b`), "write DEFAULT before NOT NULL (ORA-30649)"},
}

var absentTypes = ddl.NewWords("BIGINT TINYINT DATETIME TEXT SERIAL BIGSERIAL")

// rejects finds what Oracle does not parse, and the tolerant reader does.
func rejects(statement change.Statement) string {
	var words []string
	for _, token := range ddl.Tokenize(Syntax, statement.Text) {
		if token.Kind == ddl.Word || token.Kind == ddl.Symbol {
			words = append(words, token.Text)
		} else {
			words = append(words, "?")
		}
	}
	for _, c := range statement.Changes {
		for _, other := range otherDialects {
			if other.form.MatchString(strings.Join(words, " ")) {
				return other.why
			}
		}
		if why := rejectsChange(c.Op); why != "" {
			return why
		}
	}
	return ""
}

func rejectsChange(op change.Op) string {
	var columns []schema.Column
	switch op := op.(type) {
	case change.AddColumn:
		columns = []schema.Column{op.Column}
	case change.CreateTable:
		columns = op.Table.Columns
		top := op.Table.Partitioning
		needsBounds := top != nil && (top.Method == schema.ByRange || top.Method == schema.ByList)
		if needsBounds && len(top.Partitions) == 0 {
			return "a table that is partitioned by range or list needs at least one PARTITION (ORA-00906)"
		}
	}
	for _, c := range columns {
		if absentTypes[c.Type] {
			return "it has no type " + c.Type + " (ORA-00902)"
		}
	}
	return ""
}

// repeat puts the target's schema in place of the source's.
func repeat(statement change.Statement, from, to schema.Name) string {
	if from.Name != to.Name {
		return ""
	}
	text := statement.Text
	if to.Schema != "" && from.Schema != to.Schema {
		var isQualified bool
		text, isQualified = withSchema(text, from.Schema, to.Schema)
		if !isQualified {
			return ""
		}
	}
	// Without this, rows that move leave the indexes unusable.
	movesRows := slices.ContainsFunc(statement.Changes, func(c change.Change) bool {
		repartition, _ := c.Op.(change.Repartition)
		return len(repartition.Old) != len(repartition.New)
	})
	if movesRows && !ddl.Contains(ddl.Tokenize(Syntax, text), "INDEXES") {
		text += updateIndexes
	}
	return text
}

func withSchema(text, from, to string) (replaced string, isFound bool) {
	var written strings.Builder
	tokens := ddl.Tokenize(Syntax, text)
	for i, token := range tokens {
		before, rest, _ := strings.Cut(text, token.Raw)
		text = rest
		if token.IsName() && token.Text == from && i+1 < len(tokens) && tokens[i+1].Is(".") {
			token.Raw = quote(to)
			isFound = true
		}
		written.WriteString(before + token.Raw)
	}
	return written.String(), isFound
}
