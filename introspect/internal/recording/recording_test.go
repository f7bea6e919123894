package recording

import (
	"fmt"
	"strings"
	"testing"
)

const spool = `SQL> @collect.sql
dc:begin oracle 1 2026-02-03T03:00:00Z;
dc:query tables;
dc:names 41,42;
dc:more 6f72;
dc:row 64657273,;
dc:done 2 00000;
dc:query tables;
dc:done 0 00942;
dc:end 2;
`

func TestAnswersComeInTheirOrder(t *testing.T) {
	r, err := Read(strings.NewReader(spool))
	if err != nil {
		t.Fatal(err)
	}
	first := r.Take("tables")
	if got := fmt.Sprintf("%s %q", first.Names, first.Rows); got != `[A B] [["orders" ""]]` || first.Rows[0][1] != nil {
		t.Errorf("got %s", got)
	}
	if second := r.Take("tables"); second.Failure != "00942" {
		t.Errorf("got %+v", second)
	}
}

func TestNoLineOfAnAnswerMayBeMissing(t *testing.T) {
	for line := range strings.Lines(spool) {
		if strings.HasPrefix(line, "SQL>") || strings.HasPrefix(line, "dc:names") {
			continue
		}
		if _, err := Read(strings.NewReader(strings.Replace(spool, line, "", 1))); err == nil {
			t.Errorf("it is read without %s", line)
		}
	}
}
