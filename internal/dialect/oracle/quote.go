package oracle

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/driftcheck/driftcheck/internal/ddl"
	"github.com/driftcheck/driftcheck/internal/dialect"
)

var plainName = regexp.MustCompile(`^[A-Z][A-Z0-9_$#]*$`)

var reserved = dialect.Words(`
	ACCESS ADD ALL ALTER AND ANY AS ASC AUDIT BETWEEN BY CHAR CHECK CLUSTER COLUMN COMMENT COMPRESS CONNECT
	CONSTRAINT CREATE CURRENT DATE DECIMAL DEFAULT DELETE DESC DISTINCT DROP ELSE EXCLUSIVE EXISTS FILE FLOAT
	FOR FROM GRANT GROUP HAVING IDENTIFIED IMMEDIATE IN INCREMENT INDEX INITIAL INSERT INTEGER INTERSECT INTO
	IS LEVEL LIKE LOCK LONG MAXEXTENTS MINUS MLSLABEL MODE MODIFY NOAUDIT NOCOMPRESS NOT NOWAIT NULL NUMBER OF
	OFFLINE ON ONLINE OPTION OR ORDER PCTFREE PRIOR PRIVILEGES PUBLIC RAW RENAME RESOURCE REVOKE ROW ROWID
	ROWNUM ROWS SELECT SESSION SET SHARE SIZE SMALLINT START SUCCESSFUL SYNONYM SYSDATE TABLE THEN TO TRIGGER
	UID UNION UNIQUE UPDATE USER VALIDATE VALUES VARCHAR VARCHAR2 VIEW WHENEVER WHERE WITH`)

func quote(name string) string {
	if plainName.MatchString(name) && !reserved[name] {
		return name
	}
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// literal keeps a text on one line, because SQL*Plus reads commands even inside a literal.
func literal(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "'", "''") {
		if unicode.IsControl(r) {
			fmt.Fprintf(&out, "' || CHR(%d) || '", r)
		} else {
			out.WriteRune(r)
		}
	}
	return "'" + out.String() + "'"
}

// oneLine prepares a text for COMMENT ON, which takes a plain literal and so no CHR for a line break.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// timeLiteral writes a time so that it does not depend on the session's date format.
func timeLiteral(at time.Time) string {
	if at.Year() > lastYear {
		return "TIMESTAMP '9999-12-31 23:59:59.999999999'"
	}

	isMidnight := at.Equal(at.Truncate(hoursInDay * time.Hour))
	if isMidnight {
		return "DATE " + ddl.TimeLiteral(at)
	}
	return "TIMESTAMP " + ddl.TimeLiteral(at)
}

// sqlPlusLineLimit is the length from which some release of SQL*Plus refuses a line.
const sqlPlusLineLimit = 2499

// whyNotRunnable says what keeps a statement from being run by SQL*Plus, or "".
func whyNotRunnable(sql string) string {
	const misread = "SQL*Plus would misread a name, a literal or a long line in it; run it from another client"

	for _, token := range ddl.Tokenize(Syntax, sql) {
		isQuotedName := strings.HasPrefix(token.Raw, `"`)
		if isQuotedName && strings.Count(token.Raw, `"`) > 2 {
			return "a name cannot hold a double quote; choose another and map it"
		}
		if strings.ContainsAny(token.Raw, "\r\n") {
			return misread
		}
	}

	for line := range strings.SplitSeq(sql, "\n") {
		if len(line) >= sqlPlusLineLimit {
			return misread
		}
	}
	return ""
}
