package catalog

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"github.com/driftcheck/driftcheck/internal/text/digest"
	"github.com/driftcheck/driftcheck/schema"
)

// Frozen: users have stored these digests. That holds for the tags, and for the order of the fields below.
const (
	hashBytes = 16

	tagTable      = 'T'
	tagColumn     = 'C'
	tagConstraint = 'K'
	tagIndex      = 'X'
	tagIndexPart  = 'P'
)

// Hash stands for what a catalog defines, whenever and wherever it was read.
//
// Columns, constraints and indexes are most of a catalog, and get an encoding that is many times
// faster than JSON. All else goes in as JSON, so a new field of a table counts by itself.
func Hash(catalog *schema.Catalog) string {
	hash := sha256.New()
	encoder := json.NewEncoder(hash)
	// Plain data always encodes, and a hash takes every write.
	_ = encoder.Encode(schema.Catalog{
		Engine:       catalog.Engine,
		Charset:      catalog.Charset,
		Logging:      catalog.Logging,
		Publications: catalog.Publications,
		Types:        catalog.Types,
		Collations:   catalog.Collations,
	})

	var buffer []byte
	var rest schema.Table
	for _, table := range catalog.Tables {
		rest = restOf(table)
		if !reflect.ValueOf(&rest).Elem().IsZero() {
			_ = encoder.Encode(&rest)
		}
		buffer = appendTable(buffer[:0], table)
		hash.Write(buffer)
	}
	return hex.EncodeToString(hash.Sum(nil)[:hashBytes])
}

// restOf is a table without what appendTable writes, and without when and where it was read.
func restOf(table *schema.Table) schema.Table {
	rest := *table
	rest.Schema = ""
	rest.Name = ""
	rest.Columns = nil
	rest.Constraints = nil
	rest.Indexes = nil
	rest.ChangedAt = time.Time{}
	rest.Location = schema.Location{}
	return rest
}

func appendTable(buffer []byte, table *schema.Table) []byte {
	buffer = append(buffer, tagTable)
	buffer = appendFields(buffer, []string{table.Schema, table.Name}, nil)
	for i := range table.Columns {
		buffer = appendColumn(buffer, &table.Columns[i])
	}
	for i := range table.Constraints {
		buffer = appendConstraint(buffer, &table.Constraints[i])
	}
	for i := range table.Indexes {
		buffer = appendIndex(buffer, &table.Indexes[i])
	}
	return buffer
}

func appendColumn(buffer []byte, c *schema.Column) []byte {
	texts := []string{c.Name, c.Type, c.Default, c.Generated, string(c.Identity), c.Charset, c.Collation, c.Clauses, c.Comment}
	flags := []bool{c.NotNull, c.Stored, c.Invisible, c.DefaultOnNull, c.OldNulls, c.NotNullByCheck}
	return appendFields(append(buffer, tagColumn), texts, flags)
}

func appendConstraint(buffer []byte, c *schema.Constraint) []byte {
	texts := []string{c.Name, string(c.Kind), c.Expression}
	flags := []bool{c.Disabled, c.NotValidated, c.Deferrable, c.Rely, c.NullsEqual, c.LocksTable, c.IndexUnusable}
	buffer = appendFields(append(buffer, tagConstraint), texts, flags)
	buffer = digest.Append(buffer, c.Columns...)
	if c.References == nil && c.Prefixes == nil {
		return buffer
	}

	var reference schema.Reference
	if c.References != nil {
		reference = *c.References
	}
	return fmt.Appendf(buffer, "%q%d", reference, c.Prefixes)
}

func appendIndex(buffer []byte, index *schema.Index) []byte {
	texts := append([]string{index.Name, index.Where, index.Method}, index.Collations...)
	flags := []bool{
		index.Unique, index.Unusable, index.StillEnforced, index.PartlyUnusable, index.NullsEqual, index.Invisible, index.Descends,
	}
	buffer = appendFields(append(buffer, tagIndex), texts, flags)
	// Among the texts, it would renumber the flags in hashes that are stored.
	if index.Owner != "" {
		buffer = digest.Append(buffer, index.Owner)
	}
	for _, part := range index.Parts {
		buffer = append(buffer, tagIndexPart)
		buffer = binary.AppendUvarint(buffer, uint64(part.Prefix))
		buffer = appendFields(buffer, []string{part.Column, part.Expression}, nil)
	}
	return buffer
}

// appendFields numbers the fields that are set, texts first, and leaves out the others.
func appendFields(buffer []byte, texts []string, flags []bool) []byte {
	for i, text := range texts {
		if text != "" {
			buffer = append(buffer, byte(i))
			buffer = binary.AppendUvarint(buffer, uint64(len(text)))
			buffer = append(buffer, text...)
		}
	}
	for i, flag := range flags {
		if flag {
			buffer = append(buffer, byte(len(texts)+i))
		}
	}
	return buffer
}
