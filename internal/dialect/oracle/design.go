package oracle

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/catalog"
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/schema"
)

// longestKey is the most bytes of an index's key in a block of 8 KB.
const longestKey = 6398

// design gives the columns of a new table the nearest types that they may have there.
func design(w dialect.Writer) []string {
	var notes []string
	keyParts := slices.Concat(catalog.UniqueKeys(w.Table)...)
	earlier := &schema.Table{}
	for i := range w.Table.Columns {
		c := &w.Table.Columns[i]
		earlier.Columns = w.Table.Columns[:i]
		if note := fitType(w.Catalog, earlier, c); note != "" {
			notes = append(notes, note)
		}
		if !catalog.Uses(keyParts, c.Name) && !catalog.InPartitionKey(w.Table, c.Name) {
			continue
		}
		switch {
		case isLOB(c):
			c.Type = longestKeyType(c.Type)
			notes = append(notes, c.Name+" is in a key, so it is "+c.Type+" and refuses longer values")
		case keepsOffset(c):
			c.Type = strings.TrimSuffix(c.Type, withTimeZone) + withLocalTimeZone
			notes = append(notes, c.Name+" is in a key, so it keeps the instant but not the offset (ORA-02329)")
		}
	}
	for _, key := range indexedColumnLists(w.Table) {
		notes = append(notes, shortenKey(w, key)...)
	}
	return notes
}

func longestKeyType(lob string) string {
	if lob == "BLOB" {
		return "RAW(2000)"
	}
	return "VARCHAR2(4000 BYTE)"
}

// fitType gives a column a type that it can have in a table, and says why if that is another.
func fitType(cat *schema.Catalog, t *schema.Table, c *schema.Column) (note string) {
	hasLong := slices.ContainsFunc(t.Columns, func(other schema.Column) bool { return isLong(&other) })
	switch available := availableType(cat, c); {
	case available != c.Type:
		note = c.Name + " is " + available + ", since this database has no " + c.Type
		c.Type = available
	case hasLong && c.Type == "LONG":
		c.Type = "CLOB"
		note = c.Name + " is a CLOB, since a table can have only one LONG (ORA-01754)"
	case hasLong && isLong(c):
		c.Type = "BLOB"
		note = c.Name + " is a BLOB, since a table can have only one LONG (ORA-01754)"
	}
	return note
}

// availableType is the column's own, unless the server is known to lack that.
func availableType(cat *schema.Catalog, c *schema.Column) string {
	const longestStandardString = 4000
	name, sizeText, _ := strings.Cut(c.Type, "(")
	size, _ := strconv.Atoi(strings.TrimRight(sizeText, ") BYTECHAR")) // other types have no such size
	hasStandardStrings := cat.Version != "" && !cat.ExtendedStrings
	switch {
	case name == "JSON" && olderThan(cat, jsonRelease), name == "VECTOR" && olderThan(cat, booleanRelease):
		return "CLOB"
	case name == "BOOLEAN" && olderThan(cat, booleanRelease):
		return "NUMBER(1)"
	case name == "VARCHAR2" && hasStandardStrings && size > longestStandardString:
		return "CLOB"
	case name == "RAW" && hasStandardStrings && size > maxRawBytes:
		return "BLOB"
	}
	return c.Type
}

func indexedColumnLists(t *schema.Table) [][]string {
	var lists [][]string
	for _, key := range catalog.UniqueKeys(t) {
		lists = append(lists, catalog.PlainColumns(key))
	}
	for _, index := range t.Indexes {
		if index.Method == "" {
			lists = append(lists, catalog.PlainColumns(index.Parts))
		}
	}
	return lists
}

// keyBytes is about the longest that a key's entry in its index can be.
func keyBytes(cat *schema.Catalog, t *schema.Table, key []string) int64 {
	const longestNumberOrTime = 22
	total := int64(len(key))
	for _, name := range key {
		if c := t.Column(name); c != nil {
			total += cmp.Or(longestValue(cat, c), longestNumberOrTime)
		}
	}
	return total
}

// longestValue is 0 for a column that is no string.
func longestValue(cat *schema.Catalog, c *schema.Column) int64 {
	values := domain(cat, c)
	if values.Chars > 0 && values.Charset != nil {
		return min(values.Bytes, values.Chars*int64(values.Charset.MaxWidth))
	}
	return values.Bytes
}

// shortenKey shares what a block has room for among the long strings of a key that is too long.
func shortenKey(w dialect.Writer, key []string) (notes []string) {
	room := longestKey - keyBytes(w.Catalog, w.Table, key)
	if room >= 0 {
		return nil
	}
	var long []*schema.Column
	for _, name := range key {
		c := w.Table.Column(name)
		if c != nil && strings.HasPrefix(c.Type, "VARCHAR2") && longestValue(w.Catalog, c) > longestKey/int64(len(key)) {
			long = append(long, c)
			room += longestValue(w.Catalog, c)
		}
	}
	for _, c := range long {
		c.Type = fmt.Sprintf("VARCHAR2(%d BYTE)", room/int64(len(long)))
		notes = append(notes, c.Name+" is "+c.Type+" and refuses longer values, since its key has to fit a block of 8 KB (ORA-01450)")
	}
	return notes
}
