package secret

import "testing"

func TestHide(t *testing.T) {
	for text, want := range map[string]string{
		"dial postgres://app:p@ss@db/shop failed": "dial postgres://app:***@db/shop failed",
		"postgres://app@db/shop":                  "postgres://app@db/shop",
		"mysql://db/shop?sslPassword=x&tls=true":  "mysql://db/shop?sslPassword=***&tls=true",
		"host=db PWD = x;token=y":                 "host=db PWD = ***;token=***",
		"refused a b/c, a+b%2Fc and a%20b%2Fc":    "refused ***, *** and ***",
	} {
		if got := Hide(text, "", "a b/c"); got != want {
			t.Errorf("Hide(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestHideInURLsLeavesStatementsAlone(t *testing.T) {
	got := HideInURLs("SET token = 5, link = 'mysql://app:x@db'")
	if want := "SET token = 5, link = 'mysql://app:***@db'"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestMayHold(t *testing.T) {
	for text, want := range map[string]bool{
		"scott/tiger@orcl":               true,
		"root:x@tcp(db)/shop":            true,
		"jdbc:oracle:thin:scott/x":       true,
		"host=db password=x":             true,
		"postgres:/app:x@db/shop":        true,
		"scott/a b@10.0.0.1:1521":        true,
		"db:5432:shop:app:x":             true,
		"postgres://app@db:5432/shop":    false,
		"data/history@latest":            false,
		"data/history@binlog.000042:157": false,
		"data/history@0/16B3748":         false,
		"/srv/db@prod/ddl":               false,
		`C:\ddl\db@prod`:                 false,
		"oracle:dumps/shop@prod.sql":     false,
		"oracle:ddl/shop.sql":            false,
		"history@2026-03-01":             false,
	} {
		if got := MayHold(text); got != want {
			t.Errorf("MayHold(%q) = %t", text, got)
		}
	}
}
