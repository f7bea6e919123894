package stoplog

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Cause is what an error means.
type Cause struct {
	// Codes are as in the rules: OGG-01163, ORA-12899, MySQL 1406, SQLSTATE 22001.
	Codes []string
	// Meaning is a clause.
	Meaning string
	// Rules are those whose findings can explain it. With none, it is no drift.
	Rules []string
	// Advice is what to do if no finding explains it.
	Advice string
	// wording matches the error in a log that leaves out the code. Its group, if it has one, is the column.
	wording *regexp.Regexp
}

// IsWrapper reports whether the error only says that another has happened.
func (c *Cause) IsWrapper() bool { return c == wrapper }

func cause(codes, meaning, rules, advice, wording string) *Cause {
	c := &Cause{Codes: strings.Split(codes, ", "), Meaning: meaning, Rules: strings.Fields(rules), Advice: advice}
	if wording != "" {
		c.wording = regexp.MustCompile(wording)
	}
	return c
}

const (
	alignTable = "make the target's table take what the source's does"
	// alignRows is for an error that equal definitions can give too.
	alignRows = "find the row by the position, and make the target's match the source's. " +
		"Skipping the transaction would lose all its changes, in every table"
	restartCapture = "if a column was changed while the Extract or a pump ran, the trail still has the old definition: " +
		"restart those, and load the table again"
)

var wrapper = cause("OGG-01296, OGG-01154, OGG-01004, OGG-00869, OGG-01003, OGG-01668",
	"a write has failed, and the real error stands in or before this message", "",
	"read the warnings before it in the process's report", "")

var causes = []*Cause{
	wrapper,
	cause("OGG-01163", "a value is longer than the column's definition allows",
		"type-loss charset-expansion column-order definitions-stale restart-pending", restartCapture, ""),
	cause("OGG-01161", "a record has more columns than the definition in use",
		"column-missing column-order definitions-stale restart-pending", restartCapture, ""),
	cause("ORA-12899, MySQL 1406, SQLSTATE 22001", "a value is too long for its column",
		"type-loss charset-expansion", alignTable, `value too long for type|Data too long for column '(.+?)'`),
	cause("ORA-01438, MySQL 1264, SQLSTATE 22003", "a number is out of its column's range",
		"type-loss", alignTable, `out of range|numeric field overflow|Out of range value for column '(.+?)'`),
	cause("SQLSTATE 22P02, ORA-01722, ORA-01840, ORA-01858, ORA-01861, MySQL 1292, MySQL 1265", "a value is not of its column's type",
		"type-loss type-differs column-order", alignTable, `invalid input (?:syntax|value)|incorrect binary data format`),
	cause("MySQL 13146, MySQL 1677, SQLSTATE 42804", "a column has a type that the source's does not convert to",
		"type-differs type-loss column-order charset-differs", alignTable,
		`cannot be converted from type|column "(.+?)" is of type .* but expression`),
	cause("OGG-03517, MySQL 1366, SQLSTATE 22P05, SQLSTATE 22021", "a character does not exist in the target's character set",
		"charset-loss type-loss setting-harmful", alignTable,
		`has no equivalent in encoding|invalid byte sequence|Incorrect string value`),
	cause("SQLSTATE 42703, ORA-00904, MySQL 1054, OGG-00201", "a column is missing",
		"column-missing name-mismatch mapping-stale column-generated", alignTable,
		`missing replicated columns?: "(.+?)"|column "(.+?)" of relation .* does not exist|Unknown column '(.+?)'|`+
			`[Ff]ield '(.+?)' is not optional|missing fields|Cannot alter table .* schema evolution is disabled|`+
			`[Ff]ailed to find column (\S+)`),
	cause("SQLSTATE 42P01, ORA-00942, MySQL 1146, OGG-00199, OGG-00424", "a table is missing, or hidden from the login",
		"table-missing name-mismatch", "create the table on the target, or give the login its rights",
		`relation ".*" does not exist|Table '.*' doesn't exist|Could not find table|Table .* is missing and auto-creation|`+
			`Cannot create table .* schema evolution is disabled`),
	cause("SQLSTATE 23502, ORA-01400, ORA-01407, MySQL 1048, MySQL 1364", "a NOT NULL column gets no value",
		"column-nullability column-extra column-missing logging-incomplete", alignTable,
		`null value in column "(.+?)"|Column '(.+?)' cannot be null|Field '(.+?)' doesn't have a default`),
	cause("SQLSTATE 23505, ORA-00001, MySQL 1062", "the target has a row with that key already",
		"constraint-extra key-mismatch key-not-unique collation-collision target-trigger merge-conflict setting-harmful", alignRows,
		`duplicate key value|Duplicate entry|conflict=(?:insert|update)_exists`),
	cause("ORA-01403, ORA-26787, ORA-26786, MySQL 1032", "the row to change is not on the target",
		"key-mismatch logging-missing logging-incomplete keyless-table target-trigger", alignRows, `Record not found`),
	cause("SQLSTATE 23503, ORA-02291, ORA-02292, MySQL 1451, MySQL 1452", "a foreign key on the target refuses the change",
		"constraint-extra target-trigger", alignRows, `violates foreign key constraint|a foreign key constraint fails`),
	cause("ORA-14400, MySQL 1526", "the row belongs in no partition",
		"partition-missing partition-expiring", "add the partition on the target", `no partition of relation|has no partition for`),
	cause("SQLSTATE 23514, ORA-02290, MySQL 3819, MySQL 4025", "a check on the target refuses the row",
		"constraint-extra partition-missing", alignTable, `violates (?:check|partition) constraint`),
	cause("SQLSTATE 428C9, ORA-54013, ORA-32795, MySQL 3105", "a value is written to a column that the target computes",
		"column-generated", alignTable, `non-DEFAULT value into column "(.+?)"|incompatible generated columns?: "(.+?)"`),
	cause("OGG-00918, OGG-01169, SQLSTATE 55000", "the change lacks the columns that identify its row",
		"key-unmapped key-mismatch logging-missing logging-incomplete keyless-table", "give both sides the same key, and have it logged",
		`neither REPLICA IDENTITY index nor PRIMARY KEY|did not send replica identity column`),
	cause("ORA-01502, ORA-14402, ORA-12081, ORA-25128", "the table refuses writes, by an unusable index, row movement or its state",
		"target-refuses", "rebuild the index, enable row movement, or make the table writable", ""),
	cause("ORA-01653, ORA-01654, ORA-01688, ORA-01691, ORA-01536", "a tablespace or a quota is full",
		"target-space", "give the tablespace or the owner more room", ""),
	cause("OGG-00423, OGG-00436, OGG-00919", "the parameters name something that is not there",
		"mapping-stale definitions-stale", "correct the parameter file", ""),
	cause("OGG-00519, OGG-00516", "a replicated statement failed on the target", "table-missing column-missing type-differs",
		"make the target take the statement. Passing it over with DDLERROR leaves the two schemas apart", ""),

	// These are no drift.
	cause("OGG-00446", "a file or a log that the process needs cannot be found or opened", "",
		"restore it. Moving the process past it loses every change that it held", ""),
	cause("OGG-01031", "the trail cannot be written on the remote host", "",
		"check the network, and Manager and the disk on that host", ""),
	cause("OGG-01096", "a trail file cannot be written", "", "make room on its disk, or correct its permissions", ""),
	cause("MySQL 1236, MySQL 13114", "the source no longer has the binary log that is needed", "",
		"restore the log, or load the replica again. Moving it past the gap loses every change in between", ""),
	cause("SQLSTATE 42501, ORA-01031, MySQL 1142", "the login lacks a right", "", "grant it", `permission denied|command denied`),
	cause("ORA-01017, ORA-28000, ORA-28001, MySQL 1045, SQLSTATE 28P01", "the login was refused", "",
		"correct its password, or unlock it", `authentication failed|Access denied for user`),
	cause("SQLSTATE 08006, ORA-03113, ORA-03114, ORA-12541, MySQL 2003, MySQL 2013", "the connection to a database failed", "",
		"check that the database is up and can be reached",
		`could not connect to the publisher|could not receive data from WAL stream|Connection refused|Communications link failure`),
}

// Find returns the cause that a code stands for, or nil.
func Find(isCode func(code string) bool) *Cause {
	for _, c := range causes {
		if slices.ContainsFunc(c.Codes, isCode) {
			return c
		}
	}
	return nil
}

func (s *Stop) setCode(code string) {
	s.Code = code
	s.Cause = Find(func(known string) bool { return known == code })
}

// setWording finds the cause of an error by its text, unless its code has told it. prefix starts the product's own codes.
func (s *Stop) setWording(text, prefix string) {
	for _, c := range causes {
		if c.wording == nil || s.Cause != nil && s.Cause != c || !c.wording.MatchString(text) {
			continue
		}
		s.Cause = c
		s.Column = cmp.Or(s.Column, firstGroup(c.wording, text))
		at := slices.IndexFunc(c.Codes, func(code string) bool { return prefix != "" && strings.HasPrefix(code, prefix) })
		if s.Code == "" && at >= 0 {
			s.Code = c.Codes[at]
		}
		return
	}
}
