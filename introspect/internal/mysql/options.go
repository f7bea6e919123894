package mysql

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"gopkg.in/ini.v1"

	"github.com/driftcheck/driftcheck/internal/file/opened"
)

// clientOptions are the settings that option files can supply.
type clientOptions struct {
	user, password, host, port string
}

// clientGroup is the group that every client program reads.
const clientGroup = "client"

// readClientOptions reads the files in the mysql client's order, so that later ones win.
// Each argument is the URL option of that name, or "".
func readClientOptions(defaultsFile, loginPath string) (clientOptions, error) {
	home, _ := os.UserHomeDir() // without a home there are just fewer files
	paths := []string{"/etc/my.cnf", "/etc/mysql/my.cnf", filepath.Join(home, ".my.cnf")}
	if defaultsFile != "" {
		paths = []string{defaultsFile}
	}

	var options clientOptions
	for _, path := range paths {
		file, err := readOptionFile(path)
		if err == nil {
			options.apply(file.groups(clientGroup))
		} else if defaultsFile != "" {
			// A file that nobody asked for must not stand in the way of a complete URL.
			return clientOptions{}, fmt.Errorf("defaults-file: %w", err)
		}
	}

	path := cmp.Or(os.Getenv("MYSQL_TEST_LOGIN_FILE"), filepath.Join(home, ".mylogin.cnf"))
	logins, err := readLoginFile(path)
	if err != nil {
		return clientOptions{}, fmt.Errorf("%s: %w", path, err)
	}
	options.apply(logins.groups(clientGroup))

	if loginPath != "" {
		groups := logins.groups(loginPath)
		if len(groups) == 0 {
			return clientOptions{}, fmt.Errorf("%s has no login path %q; make it with mysql_config_editor", path, loginPath)
		}
		options.apply(groups)
	}
	return options, nil
}

func (o *clientOptions) apply(groups []*ini.Section) {
	for _, group := range groups {
		for _, key := range group.Keys() {
			switch key.Name() {
			case "user":
				o.user = optionValue(key)
			case "password":
				o.password = optionValue(key)
			case "host":
				o.host = optionValue(key)
			case "port":
				o.port = optionValue(key)
			}
		}
	}
}

// optionFile is the groups of a file, in order. A name can come more than once.
type optionFile []*ini.Section

func (f optionFile) groups(name string) []*ini.Section {
	var found []*ini.Section
	for _, group := range f {
		if strings.EqualFold(strings.TrimSpace(group.Name()), name) {
			found = append(found, group)
		}
	}
	return found
}

func readOptionFile(path string) (optionFile, error) {
	text, err := opened.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := parseOptionFile(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// valueMark is put in front of each value, so that package ini passes it on untouched. Otherwise a password
// that starts with a backtick would be a quotation, and a key without a value would read as "true".
const valueMark = "|"

var upToValue = regexp.MustCompile(`(?m)^[^=\[\n]+=`)

func parseOptionFile(text []byte) (optionFile, error) {
	syntax := ini.LoadOptions{
		KeyValueDelimiters:      "=",
		AllowBooleanKeys:        true, // skip-ssl, and !includedir lines
		AllowNonUniqueSections:  true,
		IgnoreContinuation:      true,
		IgnoreInlineComment:     true, // it would end a password at a semicolon
		SkipUnrecognizableLines: true,
	}
	file, err := ini.LoadSources(syntax, upToValue.ReplaceAll(text, []byte("${0}"+valueMark)))
	if err != nil {
		// err quotes the line, which may hold a password.
		return nil, errors.New("a line is malformed; look for a missing ] or quote")
	}
	// The first section is for what stands before any group.
	return file.Sections()[1:], nil
}

var optionEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, "'", `\s`, " ")

// optionValue applies MySQL's rules for quotes, comments and escapes.
func optionValue(key *ini.Key) string {
	text, hasValue := strings.CutPrefix(key.Value(), valueMark)
	if !hasValue {
		return ""
	}
	text = strings.TrimSpace(text)

	if strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'") {
		if closing := strings.LastIndexByte(text, text[0]); closing > 0 {
			return optionEscapes.Replace(text[1:closing])
		}
	}
	text, _, _ = strings.Cut(text, "#")
	return optionEscapes.Replace(strings.TrimSpace(text))
}
