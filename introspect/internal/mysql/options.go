package mysql

import (
	"bytes"
	"cmp"
	"crypto/aes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// options are the client settings that option files can supply.
type options struct{ user, password, host, port string }

// readOptions reads the files in the client's order, so that later ones win.
func readOptions(only, loginPath string) (o options, err error) {
	home, _ := os.UserHomeDir() // without a home there are just fewer files
	paths := []string{"/etc/my.cnf", "/etc/mysql/my.cnf", filepath.Join(home, ".my.cnf")}
	if only != "" {
		paths = []string{only}
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil && only != "" {
			return o, fmt.Errorf("defaults-file: %w", err)
		}
		o.take(string(text), "client")
	}
	path := cmp.Or(os.Getenv("MYSQL_TEST_LOGIN_FILE"), filepath.Join(home, ".mylogin.cnf"))
	text := ""
	if hidden, err := os.ReadFile(path); err == nil {
		if text, err = decodeLoginFile(hidden); err != nil {
			return o, fmt.Errorf("%s: %w", path, err)
		}
	}
	if o.take(text, "client"); loginPath != "" && !o.take(text, loginPath) {
		return o, fmt.Errorf("%s has no login path %q; make it with mysql_config_editor", path, loginPath)
	}
	return o, nil
}

// take applies one group of an option file, and reports whether the file has it.
func (o *options) take(text, group string) (found bool) {
	inGroup := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			inGroup = strings.EqualFold(strings.Trim(line, "[] "), group)
			found = found || inGroup
		}
		key, value, _ := strings.Cut(line, "=")
		field := map[string]*string{"user": &o.user, "password": &o.password, "host": &o.host, "port": &o.port}[strings.TrimSpace(key)]
		if inGroup && field != nil {
			*field = optionValue(strings.TrimSpace(value))
		}
	}
	return found
}

func optionValue(text string) string {
	if len(text) > 1 && (text[0] == '"' || text[0] == '\'') && strings.LastIndexByte(text, text[0]) > 0 {
		text = text[1:strings.LastIndexByte(text, text[0])]
	} else {
		text, _, _ = strings.Cut(text, "#")
		text = strings.TrimSpace(text)
	}
	return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, "'", `\s`, " ").Replace(text)
}

// decodeLoginFile reads .mylogin.cnf: four unused bytes, a key, then lines
// encrypted with AES in ECB mode, each after its length.
func decodeLoginFile(data []byte) (string, error) {
	const keyStart, keyEnd = 4, 24
	errDamaged := errors.New("the file is damaged; make it again with mysql_config_editor")
	if len(data) < keyEnd {
		return "", errDamaged
	}
	key := make([]byte, aes.BlockSize)
	for i, b := range data[keyStart:keyEnd] {
		key[i%len(key)] ^= b
	}
	cipher, err := aes.NewCipher(key)
	if err != nil {
		return "", err
	}
	var text bytes.Buffer
	for data = data[keyEnd:]; len(data) >= 4; {
		size := int(binary.LittleEndian.Uint32(data))
		if data = data[4:]; size <= 0 || size > len(data) || size%aes.BlockSize != 0 {
			return "", errDamaged
		}
		line := make([]byte, size)
		for at := 0; at < size; at += aes.BlockSize {
			cipher.Decrypt(line[at:], data[at:])
		}
		text.Write(line[:max(size-int(line[size-1]), 0)])
		data = data[size:]
	}
	return text.String(), nil
}
