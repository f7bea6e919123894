package mysql

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
	"github.com/driftcheck/driftcheck/schema"
)

// InnoDB's limits, in bytes.
const (
	keyLimit = 3072
	rowLimit = 65535
)

// width is about how many bytes of a row or key a column takes.
func width(cat *schema.Catalog, c *schema.Column) int64 {
	// Each change to a wide table asks this of all its columns, so the common types take a short cut.
	switch name, size, _ := strings.Cut(c.Type, "("); name {
	case "varchar", "char":
		if chars, err := strconv.ParseInt(strings.TrimSuffix(size, ")"), 10, 32); err == nil {
			return chars * characterWidth(cat, c)
		}
	case "decimal":
		return 30
	case "tinyint", "smallint", "int", "bigint", "double", "date", "datetime", "timestamp":
		return 8
	}
	switch d := domain(cat, c); {
	case d.Large:
		return 12
	case d.Family == value.Text:
		return d.Chars * int64(d.Charset.MaxWidth)
	case d.Family == value.Binary:
		return d.Bytes
	}
	return 8
}

var characterWidths sync.Map

func characterWidth(cat *schema.Catalog, c *schema.Column) int64 {
	name := cmp.Or(c.Charset, cat.Charset)
	known, found := characterWidths.Load(name)
	if !found {
		known, _ = characterWidths.LoadOrStore(name, domain(cat, c).Charset.MaxWidth)
	}
	return int64(known.(int))
}

func rowWidth(cat *schema.Catalog, t *schema.Table) (total int64) {
	for i := range t.Columns {
		total += width(cat, &t.Columns[i]) + 3
	}
	return total
}

// keyFault says why InnoDB cannot index these parts, or "".
func keyFault(cat *schema.Catalog, t *schema.Table, parts []schema.IndexPart) string {
	var total int64
	for _, part := range parts {
		switch c := t.Column(part.Column); {
		case c == nil:
		case part.Prefix > 0:
			total += int64(part.Prefix)
		case domain(cat, c).Large:
			return c.Type + " cannot be in an index (MySQL 1170)"
		default:
			total += width(cat, c)
		}
	}
	return dialect.When(total > keyLimit, "an index would be longer than 3072 bytes (MySQL 1071)")
}

func refuses(w dialect.Writer, op change.Op) string {
	after, growth := new(*w.Table), int64(0)
	switch op := op.(type) {
	case change.AlterColumn:
		after.Columns = slices.Clone(after.Columns)
		c := after.Column(op.Name)
		old := *c
		*c = op.Applied(old)
		growth = width(w.Catalog, c) - width(w.Catalog, &old)
		keys := catalog.UniqueKeys(after)
		for _, x := range after.Indexes {
			if x.Method == "" {
				keys = append(keys, x.Parts)
			}
		}
		for _, key := range keys {
			if fault := keyFault(w.Catalog, after, key); fault != "" && catalog.Uses(key, c.Name) && keyFault(w.Catalog, w.Table, key) == "" {
				return fault
			}
		}
		switch d := domain(w.Catalog, c); {
		case old.Generated != "" && !old.Stored && c.Generated == "":
			return "a virtual column cannot become a stored one (MySQL 3106)"
		case d.Family == value.Text && domain(w.Catalog, &old).Family == value.Bits:
			return "bits would become raw bytes, not digits"
		case d.Large && c.Default != "" && w.Engine != schema.MariaDB && strings.HasPrefix(w.Catalog.Version, "5."):
			return c.Type + " cannot keep the default (MySQL 1101)"
		case c.Identity != "" && (!c.NotNull || !d.Integer):
			return "an AUTO_INCREMENT column stays a NOT NULL integer"
		case c.Type != old.Type && catalog.InPartitionKey(after, c.Name) && (!partitionable(d) || d.Family != domain(w.Catalog, &old).Family || d.Clock != domain(w.Catalog, &old).Clock):
			return "a partition key cannot take that type (MySQL 1659)"
		}
	case change.AddColumn:
		growth = width(w.Catalog, &op.Column) + 3
	case change.AddConstraint:
		if after.Constraints, after.Indexes = []schema.Constraint{op.Constraint}, nil; !catalog.KeysCoverPartitioning(after) {
			return "a key must hold every partition column (MySQL 1503)"
		}
		return keyFault(w.Catalog, after, catalog.Parts(op.Constraint.Columns, op.Constraint.Prefixes))
	case change.AddPartition:
		return dialect.When(op.Partition.Default && w.Engine != schema.MariaDB, "MySQL has no DEFAULT partition")
	}
	return dialect.When(growth > 0 && rowWidth(w.Catalog, w.Table)+growth > rowLimit, "a row would be longer than 65535 bytes (MySQL 1118)")
}

func partitionable(d value.Domain) bool {
	return d.Integer || d.Family == value.Timestamp && d.Zone == value.Naive || d.Family == value.Text && !d.Large
}

func design(w dialect.Writer) (notes []string) {
	t := w.Table
	keys := catalog.UniqueKeys(t)
	inKey := func(c *schema.Column) bool {
		return slices.ContainsFunc(keys, func(key []schema.IndexPart) bool { return catalog.Uses(key, c.Name) })
	}
	for _, key := range keys {
		if keyFault(w.Catalog, t, key) != "" {
			notes = append(notes, shortenKey(w, key)...)
		}
	}
	// The longest columns leave the row until it fits.
	var movable []*schema.Column
	for i := range t.Columns {
		if c := &t.Columns[i]; strings.HasPrefix(c.Type, "var") && !inKey(c) {
			movable = append(movable, c)
		}
	}
	slices.SortStableFunc(movable, func(a, b *schema.Column) int { return cmp.Compare(width(w.Catalog, b), width(w.Catalog, a)) })
	for excess := rowWidth(w.Catalog, t) - rowLimit; excess > 0 && len(movable) > 0; movable = movable[1:] {
		widest := movable[0]
		excess -= width(w.Catalog, widest) - 12
		widest.Type, widest.Default = map[bool]string{true: "text", false: "blob"}[isText(widest.Type)], ""
	}
	if !canPartition(w) {
		t.Partitioning = nil
		notes = append(notes, "it is not partitioned, because MySQL cannot divide it as the source does")
	}
	return notes
}

// shortenKey shares the longest possible key among its long columns.
func shortenKey(w dialect.Writer, key []schema.IndexPart) (notes []string) {
	var long []*schema.Column
	room := int64(keyLimit)
	for _, part := range key {
		if c := w.Table.Column(part.Column); c != nil && (domain(w.Catalog, c).Large || width(w.Catalog, c) > keyLimit/int64(len(key))) {
			long = append(long, c)
		} else if c != nil {
			room -= width(w.Catalog, c)
		}
	}
	for _, c := range long {
		if share := room / int64(len(long)); domain(w.Catalog, c).Family == value.Binary {
			c.Type = fmt.Sprintf("varbinary(%d)", share)
		} else {
			c.Type, c.Charset, c.Collation = fmt.Sprintf("varchar(%d)", share/4), "utf8mb4", exactCollation(w.Catalog)
		}
		notes = append(notes, c.Name+" is in a key, so it is "+c.Type+" and refuses longer values")
	}
	return notes
}

func canPartition(w dialect.Writer) bool {
	top := w.Table.Partitioning
	if top == nil {
		return true
	}
	for _, part := range top.Key {
		if c := w.Table.Column(part.Column); c != nil && top.Method != schema.ByHash && !partitionable(domain(w.Catalog, c)) {
			return false
		}
	}
	return catalog.KeysCoverPartitioning(w.Table) && !slices.ContainsFunc(top.Partitions, func(p schema.Partition) bool {
		return p.Default && (w.Engine != schema.MariaDB || top.Method != schema.ByList)
	})
}
