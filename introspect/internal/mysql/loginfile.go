package mysql

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"errors"

	"github.com/driftcheck/driftcheck/internal/file/opened"
)

// The layout of .mylogin.cnf, which mysql_config_editor writes: unused bytes, a key, and then
// the lines of an option file. Each line is encrypted with AES in ECB mode, and follows its length.
const (
	loginKeyStart   = 4
	loginKeyEnd     = 24
	loginLengthSize = 4
)

var errDamagedLoginFile = errors.New("the file is damaged; make it again with mysql_config_editor")

// readLoginFile returns no groups for a file that cannot be opened.
func readLoginFile(path string) (optionFile, error) {
	encrypted, err := opened.ReadFile(path)
	if err != nil {
		return nil, nil //nolint:nilerr // most users have no such file
	}
	text, err := decryptLoginFile(encrypted)
	if err != nil {
		return nil, err
	}
	return parseOptionFile(text)
}

func decryptLoginFile(data []byte) ([]byte, error) {
	if len(data) < loginKeyEnd {
		return nil, errDamagedLoginFile
	}

	// MySQL folds a longer key onto itself.
	key := make([]byte, aes.BlockSize)
	for i, b := range data[loginKeyStart:loginKeyEnd] {
		key[i%len(key)] ^= b
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}

	var text []byte
	rest := data[loginKeyEnd:]
	for len(rest) >= loginLengthSize {
		length := int(binary.LittleEndian.Uint32(rest))
		rest = rest[loginLengthSize:]
		if length <= 0 || length > len(rest) || length%aes.BlockSize != 0 {
			return nil, errDamagedLoginFile
		}
		text = append(text, decryptLine(block, rest[:length])...)
		rest = rest[length:]
	}
	return text, nil
}

func decryptLine(block cipher.Block, encrypted []byte) []byte {
	line := make([]byte, len(encrypted))
	for at := 0; at < len(line); at += aes.BlockSize {
		block.Decrypt(line[at:], encrypted[at:])
	}
	padding := int(line[len(line)-1])
	return line[:max(len(line)-padding, 0)]
}
