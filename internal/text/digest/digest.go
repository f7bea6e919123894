// Package digest fingerprints definitions. Baselines and histories store its results, so they must never change.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
)

// keptBytes is how much of the hash is shown.
const keptBytes = 8

// Strings returns 16 hex digits that stand for a list of texts.
func Strings(texts ...string) string {
	sum := sha256.Sum256(Append(nil, texts...))
	return hex.EncodeToString(sum[:keptBytes])
}

// Append writes each text behind its length, so that no two lists give the same bytes.
func Append(buffer []byte, texts ...string) []byte {
	for _, text := range texts {
		buffer = strconv.AppendInt(buffer, int64(len(text)), 10)
		buffer = append(buffer, ':')
		buffer = append(buffer, text...)
	}
	return buffer
}
