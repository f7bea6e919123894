// Package digest fingerprints definitions.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strconv"
	"time"

	"github.com/driftcheck/driftcheck/schema"
)

// Strings returns 16 hex digits that stand for a list of texts.
func Strings(texts ...string) string {
	sum := sha256.Sum256(appendTexts(nil, texts...))
	return hex.EncodeToString(sum[:8])
}

func appendTexts(buffer []byte, texts ...string) []byte {
	for _, text := range texts {
		buffer = append(append(strconv.AppendInt(buffer, int64(len(text)), 10), ':'), text...)
	}
	return buffer
}

// Catalog stands for what a catalog defines, whenever and wherever it was read.
func Catalog(cat *schema.Catalog) string {
	hash := sha256.New()
	encoder := json.NewEncoder(hash)
	// Plain data always encodes, and a hash takes every write.
	_ = encoder.Encode(schema.Catalog{Engine: cat.Engine, Charset: cat.Charset, Logging: cat.Logging, Publications: cat.Publications, Types: cat.Types})
	var buffer []byte
	for _, t := range cat.Tables {
		rest := *t
		rest.Columns, rest.ChangedAt, buffer = nil, time.Time{}, buffer[:0]
		_ = encoder.Encode(&rest)
		// Columns are most of a catalog, and this is many times faster than JSON.
		for i := range t.Columns {
			c := &t.Columns[i]
			buffer = appendTexts(buffer, c.Name, c.Type, c.Default, c.Generated, string(c.Identity), c.Charset, c.Collation, c.Clauses, c.Comment)
			for _, flag := range [...]bool{c.NotNull, c.Stored, c.Invisible, c.DefaultOnNull} {
				buffer = append(buffer, strconv.FormatBool(flag)[0])
			}
		}
		hash.Write(buffer)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
