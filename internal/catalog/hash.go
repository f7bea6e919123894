package catalog

import (
	"cmp"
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

// Hash stands for what a catalog defines, whenever and wherever it was read.
func Hash(cat *schema.Catalog) string {
	hash := sha256.New()
	encoder := json.NewEncoder(hash)
	// Plain data always encodes, and a hash takes every write.
	_ = encoder.Encode(schema.Catalog{Engine: cat.Engine, Charset: cat.Charset, Logging: cat.Logging, Publications: cat.Publications, Types: cat.Types})
	var buffer []byte
	var rest schema.Table
	for _, t := range cat.Tables {
		rest = *t
		rest.Schema, rest.Name, rest.Columns, rest.Constraints, rest.Indexes, rest.ChangedAt, rest.Location = "", "", nil, nil, nil, time.Time{}, schema.Location{}
		if buffer = appendTable(buffer[:0], t); !reflect.ValueOf(&rest).Elem().IsZero() {
			_ = encoder.Encode(&rest)
		}
		hash.Write(buffer)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// appendTable writes the parts that are most of a catalog, many times faster than JSON would.
func appendTable(buffer []byte, t *schema.Table) []byte {
	buffer = appendFields(append(buffer, 'T'), nil, t.Schema, t.Name)
	for i := range t.Columns {
		c := &t.Columns[i]
		buffer = appendFields(append(buffer, 'C'), []bool{c.NotNull, c.Stored, c.Invisible, c.DefaultOnNull},
			c.Name, c.Type, c.Default, c.Generated, string(c.Identity), c.Charset, c.Collation, c.Clauses, c.Comment)
	}
	for _, k := range t.Constraints {
		buffer = appendFields(append(buffer, 'K'), []bool{k.Disabled, k.NotValidated, k.Deferrable, k.Rely}, k.Name, string(k.Kind), k.Expression)
		if buffer = digest.Append(buffer, k.Columns...); k.References != nil || k.Prefixes != nil {
			buffer = fmt.Appendf(buffer, "%q%d", *cmp.Or(k.References, &schema.Reference{}), k.Prefixes)
		}
	}
	for _, x := range t.Indexes {
		buffer = appendFields(append(buffer, 'X'), []bool{x.Unique, x.Unusable}, x.Name, x.Where, x.Method)
		for _, part := range x.Parts {
			buffer = appendFields(binary.AppendUvarint(append(buffer, 'P'), uint64(part.Prefix)), nil, part.Column, part.Expression)
		}
	}
	return buffer
}

// appendFields numbers the fields that are set, and leaves out the others.
func appendFields(buffer []byte, flags []bool, texts ...string) []byte {
	for i, text := range texts {
		if text != "" {
			buffer = append(binary.AppendUvarint(append(buffer, byte(i)), uint64(len(text))), text...)
		}
	}
	for i, flag := range flags {
		if flag {
			buffer = append(buffer, byte(len(texts)+i))
		}
	}
	return buffer
}
