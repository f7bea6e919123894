package exact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/driftcheck/driftcheck/diff/internal/finding"
	"github.com/driftcheck/driftcheck/diff/internal/rule"
	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/ddl/migration"
	"github.com/driftcheck/driftcheck/internal/definition"
	"github.com/driftcheck/driftcheck/internal/text/digest"
	"github.com/driftcheck/driftcheck/schema"
)

// difference is an item that one side lacks, or that has other attributes there.
type difference struct {
	// source or target may be nil.
	source, target *item
	// attributes names those that differ.
	attributes []string
	// isNote is set if they are notes.
	isNote  bool
	finding *finding.Finding
}

func (d *difference) item() *item { return cmp.Or(d.source, d.target) }

func (d *difference) has(attributes ...string) bool {
	return slices.ContainsFunc(attributes, func(name string) bool { return slices.Contains(d.attributes, name) })
}

func (c *comparison) compareItems() {
	c.pairItems()
	for _, it := range c.sourceItems {
		twin := c.twins[it]
		if twin == nil {
			c.reportAlone(it, c.source, c.target)
			continue
		}
		c.reportUnlike(it, twin, it.attributes, twin.attributes, false)
		c.reportUnlike(it, twin, it.notes, twin.notes, true)
	}
	for _, it := range c.targetItems {
		if c.twins[it] == nil {
			c.reportAlone(it, c.target, c.source)
		}
	}
}

// pairItems goes by the key and, for a key without a name of its own, by the content.
func (c *comparison) pairItems() {
	byKey := make(map[key]*item, len(c.targetItems))
	byContent := map[string][]*item{}
	for _, it := range c.targetItems {
		if !it.isAnonymous {
			byKey[it.key] = it
		}
		if it.isKey() {
			byContent[it.content()] = append(byContent[it.content()], it)
		}
	}

	for _, it := range c.sourceItems {
		if twin := byKey[it.key]; twin != nil && !it.isAnonymous {
			c.pair(it, twin)
		}
	}
	for _, it := range c.sourceItems {
		if c.twins[it] != nil || !it.isKey() {
			continue
		}
		alike := byContent[it.content()]
		isFree := func(twin *item) bool { return c.twins[twin] == nil && (it.isAnonymous || twin.isAnonymous) }
		if at := slices.IndexFunc(alike, isFree); at >= 0 {
			c.pair(it, alike[at])
		}
	}
}

func (c *comparison) pair(source, target *item) {
	c.twins[source] = target
	c.twins[target] = source
	if source.kind == definition.Table {
		addColumnOrder(source, target)
	}
}

const orderAttribute = "column order"

// addColumnOrder compares the order of the columns that both tables have.
func addColumnOrder(source, target *item) {
	shared := func(t, other *schema.Table) string {
		names := slices.DeleteFunc(catalog.ColumnNames(t), func(name string) bool { return other.Column(name) == nil })
		return strings.Join(names, ", ")
	}
	source.add(definition.Plain(orderAttribute, shared(source.owner, target.owner)))
	target.add(definition.Plain(orderAttribute, shared(target.owner, source.owner)))
}

// reportAlone reports an item that only its own side has, unless its table is all that differs or it may not have been read.
func (c *comparison) reportAlone(it *item, own, other *side) {
	d := &difference{source: it}
	if own == c.target {
		d = &difference{target: it}
	}
	switch {
	case c.isUnread(it, other):
	case it.kind != definition.Table && it.owner != nil && other.tables[it.owner.ID()] == nil:
		// It comes and goes with its table.
	case it.kind == definition.Sequence && c.goesWithColumn(it, other):
		c.differences = append(c.differences, d) // the script has to know, and the column has the finding
	default:
		f := finding.Finding{Variant: "only " + string(own.place) + "'s " + string(it.kind), Basis: digest.Strings(it.content())}
		f.SetFact(own.place, c.summaryOf(it))
		f.SetFact(other.place, finding.FactAbsent)
		f.Message = fmt.Sprintf("The %s is only on the %s.", c.subjectOf(it), own.place)
		c.report(d, f)
	}
}

// goesWithColumn reports whether a sequence is that of a column which the other side lacks too.
func (c *comparison) goesWithColumn(sequence *item, other *side) bool {
	if sequence.definition.Table == "" {
		return false
	}
	t := other.tables[schema.Name{Schema: sequence.schema, Name: sequence.definition.Table}]
	return t == nil || t.Column(sequence.definition.Column) == nil
}

func (c *comparison) isUnread(it *item, other *side) bool {
	read := c.match.Source
	if other == c.target {
		read = c.match.Target
	}
	name := cmp.Or(it.table, it.definition.Table, it.name)
	if it.owner != nil {
		name = it.owner.Name
	}
	// A migration tool makes its ledger itself.
	isLedger := other.definitions.Origin == schema.FromMigrations && migration.IsLedger(name)
	return other.mayLack(it.kind) != "" || read.IsUnread(name) || isLedger
}

func (c *comparison) subjectOf(it *item) string {
	if it.table == "" {
		return it.title()
	}
	return it.title() + " of " + it.table
}

// summaryOf is the fact of an item that only one side has.
func (c *comparison) summaryOf(it *item) string {
	switch {
	case it.column != nil:
		return it.column.Type
	case it.isKey():
		return textOfAll(slices.DeleteFunc(slices.Clone(it.attributes), func(a definition.Attribute) bool { return a.Name == "kind" }))
	}
	return string(it.kind)
}

func (c *comparison) reportUnlike(source, target *item, ofSource, ofTarget []definition.Attribute, areNotes bool) {
	d := &difference{source: source, target: target, isNote: areNotes}
	var onSource, onTarget []definition.Attribute
	basis := ""
	for _, name := range attributeNames(ofSource, ofTarget) {
		a := find(ofSource, name)
		b := find(ofTarget, name)
		if c.differs(source, target, a, b) {
			d.attributes = append(d.attributes, name)
			onSource = append(onSource, a)
			onTarget = append(onTarget, b)
			basis = digest.Strings(basis, a.Form, b.Form)
		}
	}
	if len(d.attributes) == 0 {
		return
	}

	names := strings.Join(d.attributes, ", ")
	c.report(d, finding.Finding{
		Variant: string(source.kind) + "'s " + names,
		Source:  textOfAll(onSource),
		Target:  textOfAll(onTarget),
		Basis:   basis,
		Message: fmt.Sprintf("The %s differs in: %s.", c.subjectOf(source), names),
	})
}

func attributeNames(a, b []definition.Attribute) []string {
	var names []string
	for _, attribute := range slices.Concat(a, b) {
		if !slices.Contains(names, attribute.Name) {
			names = append(names, attribute.Name)
		}
	}
	return names
}

// find returns an attribute with only its name if there is none.
func find(attributes []definition.Attribute, name string) definition.Attribute {
	if at := slices.IndexFunc(attributes, func(a definition.Attribute) bool { return a.Name == name }); at >= 0 {
		return attributes[at]
	}
	return definition.Attribute{Name: name}
}

// differs notes what it cannot tell as not checked.
func (c *comparison) differs(source, target *item, a, b definition.Attribute) bool {
	isOnBoth := a.Form != "" && b.Form != ""
	switch {
	case a.Equals(b), (a.IfBoth || b.IfBoth) && !isOnBoth:
		return false
	case a.Name == grantsNote:
		return c.source.mayLack(definition.Grant) == "" && c.target.mayLack(definition.Grant) == ""
	case !isOnBoth || !a.Respelled && !b.Respelled:
		return true
	}

	why := cmp.Or(source.definition.Inexact, target.definition.Inexact, c.whySpellingsDiffer())
	if why != "" {
		c.result.NotChecked.Add("the "+a.Name+" of the "+c.subjectOf(source), why)
	}
	return why == ""
}

// whySpellingsDiffer says why two texts that differ may mean the same, or "".
func (c *comparison) whySpellingsDiffer() string {
	if c.source.isPrinted() != c.target.isPrinted() {
		return "one side has the author's text and the other the server's; load the script into a database, and compare that"
	}
	source := c.source.definitions.Release
	target := c.target.definitions.Release
	if source != "" && target != "" && !c.target.engine.Exact.PrintsAlike(source, target) {
		return "releases " + source + " and " + target + " print one text in two ways"
	}
	return ""
}

// longestFact is the most characters of an attribute that a finding states.
const longestFact = 160

func textOfAll(attributes []definition.Attribute) string {
	var texts []string
	for _, attribute := range attributes {
		text := []rune(strings.Join(strings.Fields(cmp.Or(attribute.Text, "none")), " "))
		if len(text) > longestFact {
			text = append(text[:longestFact], '…')
		}
		texts = append(texts, attribute.Name+": "+string(text))
	}
	return strings.Join(texts, "; ")
}

func (c *comparison) report(d *difference, f finding.Finding) {
	it := d.item()
	f.Rule = rule.ObjectDiffers.ID
	f.Severity = finding.Error
	f.Effect = finding.None
	if d.isNote {
		f.Severity = finding.Info
	}
	f.Schema = c.onSource(it.id()).Schema
	f.Location = cmp.Or(d.target, d.source).location
	f.Table = it.table
	switch it.kind {
	case definition.Table:
		f.Table = it.name
	case columnKind:
		f.Column = it.name
	default:
		f.Object = it.title()
	}

	d.finding = &f
	c.differences = append(c.differences, d)
	c.result.Findings = append(c.result.Findings, d.finding)
}
