package mysql

import (
	"slices"
	"testing"

	"github.com/driftcheck/driftcheck/schema"
)

func TestPrivilegesOnADatabase(t *testing.T) {
	tests := []struct {
		lines []string
		want  privileges
	}{
		{lines: []string{"GRANT SELECT, SHOW VIEW ON `my_shop`.* TO `u`@`%`"}, want: privileges{"SELECT", "SHOW VIEW"}},
		{lines: []string{"GRANT SELECT ON `my\\_%`.* TO `u`@`%`"}, want: privileges{"SELECT"}},
		{lines: []string{`GRANT SELECT ON "my_shop".* TO "u"@"%"`}, want: privileges{"SELECT"}},
		{lines: []string{"GRANT SELECT ON `MY_SHOP`.* TO `u`@`%`"}},
		{lines: []string{"GRANT SELECT ON `my_sho?`.* TO `u`@`%`"}},
		{lines: []string{"GRANT SELECT ON `my\\(%`.* TO `u`@`%`"}},
		{lines: []string{"GRANT SELECT ON `other`.* TO `u`@`%`"}},
		{lines: []string{"GRANT SELECT ON `my_shop`.`t` TO `u`@`%`"}},
		{
			lines: []string{"GRANT SELECT, TRIGGER ON *.* TO `u`@`%`", "REVOKE SELECT ON `my_shop`.* FROM `u`@`%`"},
			want:  privileges{"TRIGGER"},
		},
	}
	for _, test := range tests {
		if got := parseGrants("", grantRules{}, test.lines).on("my_shop").held(); !slices.Equal(got, test.want) {
			t.Errorf("%q: got %q, want %q", test.lines, got, test.want)
		}
	}
}

func TestGapsAskForTheNextGrant(t *testing.T) {
	tests := []struct {
		engine schema.Engine
		held   string
		want   []string
	}{
		{engine: schema.MariaDB, held: "USAGE", want: []string{"GRANT SELECT ON `shop`.* TO 'a@b'@'%'"}},
		{engine: schema.MariaDB, held: "SELECT", want: []string{"GRANT SHOW VIEW ON `shop`.* TO 'a@b'@'%'"}},
		{engine: schema.MariaDB, held: "ALL PRIVILEGES"},
		{engine: schema.MySQL, held: "SELECT"},
	}
	for _, test := range tests {
		login := parseGrants(quoteAccount("a@b@%"), grantRules{}, []string{"GRANT " + test.held + " ON *.* TO x"}).on("shop")
		catalog := &schema.Catalog{Engine: test.engine}
		login.reportHidden(catalog)
		login.reportHiddenActions(catalog)

		var got []string
		for _, gap := range catalog.Gaps {
			got = append(got, gap.Grant)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s with %s: got %q", test.engine, test.held, got)
		}
	}
}
