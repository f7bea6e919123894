package goldengate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/text/shell"
	"github.com/driftcheck/driftcheck/schema"
)

// howToLoad gives the commands that copy a table between Oracle databases while it is written, or "".
func (d *deployment) howToLoad(source, target schema.Name) string {
	if d.source.Family != schema.Oracle || d.targetFamily() != schema.Oracle {
		return ""
	}
	source.Schema = cmp.Or(source.Schema, d.siblingStatement(pipeline.Captures, source).source.schema.stored(d.folding))
	dump := "DIRECTORY=DATA_PUMP_DIR DUMPFILE=" + shell.Quote(strings.ToLower(source.Name)+".dmp")
	remaps := ""
	if target.Schema != "" && source.Schema != "" && target.Schema != source.Schema {
		remaps += " REMAP_SCHEMA=" + shell.Quote(d.folding.quote(source.Schema)+":"+d.folding.quote(target.Schema))
	}
	if target.Name != source.Name {
		remaps += " REMAP_TABLE=" + shell.Quote(d.folding.quoteTable(source)+":"+d.folding.quote(target.Name))
	}
	return strings.Join([]string{
		"with Replicat stopped, and once Extract takes the table and the transactions that were open then have ended:",
		"on the source: SELECT CURRENT_SCN FROM V$DATABASE;",
		fmt.Sprintf("on its host: expdp TABLES=%s CONTENT=DATA_ONLY FLASHBACK_SCN=<scn> %s",
			shell.Quote(d.folding.quoteTable(source)), dump),
		"copy the file, and on the target's host: impdp CONTENT=DATA_ONLY " + dump + remaps,
		"in Replicat's file, in place of the table's MAP or above its wildcard: " +
			d.mapLine(source, target) + ", FILTER (@GETENV ('TRANSACTION', 'CSN') > <scn>);",
		"then start Replicat",
	}, "\n")
}

// howToBackfill gives the statement that copies a column between Oracle databases, or "" for a table without a key.
func (d *deployment) howToBackfill(source, target *schema.Table, sourceColumn, targetColumn string) string {
	key := keyColumns(source, nil)
	lacks := func(column string) bool { return target.Column(column) == nil }
	if d.source.Family != schema.Oracle || d.targetFamily() != schema.Oracle || len(key) == 0 || slices.ContainsFunc(key, lacks) {
		return ""
	}
	quote := d.target.Quote
	var matches []string
	for _, column := range key {
		matches = append(matches, fmt.Sprintf("T.%[1]s = S.%[1]s", quote(column)))
	}
	return fmt.Sprintf("with Replicat stopped, on the target:\n"+
		"MERGE INTO %s T USING %s@<link to the source> S ON (%s) WHEN MATCHED THEN UPDATE SET T.%s = S.%s;",
		d.target.Qualified(target.ID()), d.source.Qualified(source.ID()), strings.Join(matches, " AND "),
		quote(targetColumn), quote(sourceColumn))
}
