package recording

import (
	"bytes"
	"errors"
	"html"
	"regexp"
	"strings"

	"github.com/driftcheck/driftcheck/schema"
)

// The script for mysql relies on the client's --xml, since SQL cannot reword the answer of a SHOW.
// Before each query it selects that query's key, under one of these names.
const (
	xmlBegin = "driftcheck_begin"
	xmlKey   = "driftcheck_query"
	xmlEnd   = "driftcheck_end"
)

// canary is long and not ASCII, so it shows a terminal that wraps and a client that converts.
var canary = strings.Repeat("é", 2000)

// XMLBegin, XMLKey and XMLEnd are the statements that frame the script's queries. XMLKey takes a string of SQL.
const (
	XMLBegin = "SELECT '" + Version + "' AS " + xmlBegin + ", DATE_FORMAT(UTC_TIMESTAMP(), '%Y-%m-%dT%H:%i:%sZ') AS moment, " +
		"REPEAT(CONVERT(0xC3A9 USING utf8mb4), 2000) AS canary;"
	XMLKey = "SELECT %s AS " + xmlKey + ";"
	XMLEnd = "SELECT 1 AS " + xmlEnd + ";"
)

// The client escapes <, >, & and ", and leaves control characters as they are, which an XML parser would refuse.
var xmlField = regexp.MustCompile(`(?s)^\s*<field name="([^"]*)"(?: xsi:nil="true" />|>([^<]*)</field>)`)

var errAltered = errors.New("it was wrapped, converted or edited; have the client write to a file, and copy that file as it is")

func (r *Recording) readXML(text []byte) error {
	if !bytes.Contains(text, []byte("<resultset")) {
		return errors.New("it is not in XML; run the script again with mysql --xml --force")
	}
	r.Family = schema.MySQL
	key := ""
	for _, element := range bytes.Split(text, []byte("<resultset"))[1:] {
		rows, _, isWhole := bytes.Cut(element, []byte("</resultset>"))
		if !isWhole {
			return errCut
		}
		answer, err := readRows(rows)
		if err != nil {
			return err
		}
		switch frameOf(answer) {
		case xmlBegin:
			if err := r.beginXML(answer.Rows[0]); err != nil {
				return err
			}
		case xmlKey:
			key = string(answer.Rows[0][0])
		case xmlEnd:
			return nil
		default:
			r.answers[key] = append(r.answers[key], answer)
		}
	}
	return errCut
}

func frameOf(answer *Answer) string {
	if len(answer.Rows) != 1 {
		return ""
	}
	return answer.Names[0]
}

func (r *Recording) beginXML(row [][]byte) error {
	const versionTimeAndCanary = 3
	if len(row) != versionTimeAndCanary || string(row[2]) != canary {
		return errAltered
	}
	return r.begin([]string{string(schema.MySQL), string(row[0]), string(row[1])})
}

func readRows(text []byte) (*Answer, error) {
	answer := &Answer{}
	for _, element := range bytes.Split(text, []byte("<row>"))[1:] {
		var names []string
		var row [][]byte
		for match := xmlField.FindSubmatch(element); match != nil; match = xmlField.FindSubmatch(element) {
			element = element[len(match[0]):]
			names = append(names, html.UnescapeString(string(match[1])))
			row = append(row, unescaped(match[2]))
		}
		isWhole := string(bytes.TrimSpace(element)) == "</row>" && len(row) > 0
		if !isWhole || answer.Names != nil && len(row) != len(answer.Names) {
			return nil, errAltered
		}
		answer.Names = names
		answer.Rows = append(answer.Rows, row)
	}
	return answer, nil
}

// unescaped keeps NULL apart from the empty string.
func unescaped(value []byte) []byte {
	if !bytes.Contains(value, []byte("&")) {
		return value
	}
	return []byte(html.UnescapeString(string(value)))
}
