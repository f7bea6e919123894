package mysql

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// loginFile was written by mysql_config_editor. It has the groups prod and client, with made-up logins.
const loginFile = "testdata/mylogin.cnf"

// writeOptionFile returns the path of ~/.my.cnf, in a home that has nothing else.
func writeOptionFile(t *testing.T, text string) string {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("MYSQL_TEST_LOGIN_FILE", "")

	path := filepath.Join(home, ".my.cnf")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOptionValues(t *testing.T) {
	tests := map[string]string{
		`password=plain`:             "plain",
		`  password  =  spaced  `:    "spaced",
		`password=cut#comment`:       "cut",
		`password="a#b" # comment`:   "a#b",
		`password='a#b'`:             "a#b",
		`password=a;b`:               "a;b",
		`password=a=b:c`:             "a=b:c",
		`password=" a "`:             " a ",
		`password="a\"b"`:            `a"b`,
		`password=a\\b\sc`:           `a\b c`,
		`password=trailing\`:         `trailing\`,
		`password="unclosed`:         `"unclosed`,
		`password="""a`:              `"`,
		"password=`tick":             "`tick",
		"password=`ticks`":           "`ticks`",
		`password=%(user)s`:          "%(user)s",
		`password=|bar`:              "|bar",
		`password=true`:              "true",
		`password=`:                  "",
		"password=earlier\npassword": "",
	}
	for line, want := range tests {
		got, err := readClientOptions(writeOptionFile(t, "[client]\n"+line+"\nuser=u\n"), "")
		if err != nil || got != (clientOptions{user: "u", password: want}) {
			t.Errorf("%s: got %+v, %v", line, got, err)
		}
	}
}

func TestOptionFileAsPeopleWriteIt(t *testing.T) {
	const text = `# The defaults = those of Debian.
user = before_any_group
!includedir /etc/mysql/conf.d/

[client]
; user = commented
user = first
port = 3307
no-beep

[mysqld]
user = mysql
skip-external-locking
init_connect = 'SET NAMES utf8mb4; SET a = "["'

[ Client ] # again
user = second
host = db.example
!include /etc/mysql/other.cnf

[client.prod]
password = other
`
	want := clientOptions{user: "second", host: "db.example", port: "3307"}
	for _, variant := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), "\ufeff" + text} {
		if got, err := readClientOptions(writeOptionFile(t, variant), ""); err != nil || got != want {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestABadOptionFileIsAnErrorOnlyIfItWasNamed(t *testing.T) {
	path := writeOptionFile(t, "[client password=s3cret\n")
	if _, err := readClientOptions("", ""); err != nil {
		t.Error(err)
	}

	_, err := readClientOptions(path, "")
	if err == nil || !strings.Contains(err.Error(), "malformed") || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("got %v", err)
	}
	if _, err := readClientOptions(path+".absent", ""); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestLoginFileComesLast(t *testing.T) {
	path := writeOptionFile(t, "[client]\nuser=plain\npassword=plain\n")
	t.Setenv("MYSQL_TEST_LOGIN_FILE", loginFile)

	tests := map[string]clientOptions{
		"":     {user: "everyone", password: "plain", port: "3307"},
		"prod": {user: "reader", password: `p#ss "w;rd\`, host: "db.example", port: "3307"},
	}
	for loginPath, want := range tests {
		if got, err := readClientOptions(path, loginPath); err != nil || got != want {
			t.Errorf("%q: got %+v, %v", loginPath, got, err)
		}
	}

	if _, err := readClientOptions(path, "default"); err == nil || !strings.Contains(err.Error(), `no login path "default"`) {
		t.Errorf("got %v", err)
	}
}

func TestACutLoginFileIsDamaged(t *testing.T) {
	whole, err := os.ReadFile(loginFile)
	if err != nil {
		t.Fatal(err)
	}
	for _, length := range []int{0, loginKeyEnd - 1, len(whole) - 1} {
		if _, err := decryptLoginFile(whole[:length]); !errors.Is(err, errDamagedLoginFile) {
			t.Errorf("%d bytes: got %v", length, err)
		}
	}
}
