// Package digest fingerprints definitions.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
)

// Strings returns 16 hex digits that stand for a list of texts.
func Strings(texts ...string) string {
	sum := sha256.Sum256(Append(nil, texts...))
	return hex.EncodeToString(sum[:8])
}

// Append writes each text behind its length, so that no two lists give the same bytes.
func Append(buffer []byte, texts ...string) []byte {
	for _, text := range texts {
		buffer = append(append(strconv.AppendInt(buffer, int64(len(text)), 10), ':'), text...)
	}
	return buffer
}
