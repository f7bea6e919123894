package goldengate

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/driftcheck/driftcheck/internal/pipeline"
)

// definitions is a DEFGEN file. Its format is lossy, so only names, order and text lengths are kept.
type definitions struct {
	file   string
	tables nameIndex[definedTable]
}

type definedTable struct {
	name    objectName
	line    int
	columns []definedColumn
}

type definedColumn struct {
	name string
	// length is the bytes of a text column, and 0 for others.
	length int64
}

// The line of a column has at least this many fields, of which these are read.
const (
	columnFieldCount = 19

	nameField    = 0
	typeField    = 1
	lengthField  = 2
	subtypeField = 18
)

// Codes in those fields. A NUMBER has the type of varying text, and its own subtype.
const (
	fixedTextType   = "0"
	varyingTextType = "64"
	numberSubtype   = "2"
)

const noCountYet = -1

// definitionsReader follows the blocks from "Definition for table" to "End of definition".
type definitionsReader struct {
	result *definitions
	line   int
	// open is the block that has not ended, and columnCount what its "Columns:" line said.
	open        *definedTable
	columnCount int
}

func parseDefinitions(file pipeline.File) (*definitions, error) {
	r := &definitionsReader{result: &definitions{file: file.Name}}
	for line := range strings.Lines(file.Text) {
		r.line++
		fields := strings.Fields(line)
		if r.open == nil {
			r.readOutsideBlock(fields)
		} else if err := r.readInsideBlock(fields); err != nil {
			return nil, err
		}
	}

	if r.open != nil {
		return nil, fmt.Errorf("%s:%d: this definition has no end; the file is cut off", file.Name, r.open.line)
	}
	return r.result, nil
}

func (r *definitionsReader) readOutsideBlock(fields []string) {
	const heading = "definition for table "

	line := strings.Join(fields, " ")
	if len(line) > len(heading) && strings.EqualFold(line[:len(heading)], heading) {
		r.open = &definedTable{name: parseName(line[len(heading):]), line: r.line}
		r.columnCount = noCountYet
	}
}

func (r *definitionsReader) readInsideBlock(fields []string) error {
	lower := strings.ToLower(strings.Join(fields, " "))
	switch {
	case lower == "" || strings.HasPrefix(lower, "*"):
		// A comment.
	case strings.HasPrefix(lower, "columns:") && len(fields) == 2:
		r.columnCount, _ = strconv.Atoi(fields[1]) // a wrong count shows at the end
	case strings.HasPrefix(lower, "end of definition") && len(r.open.columns) == r.columnCount:
		r.result.tables.add(r.open.name, *r.open)
		r.open = nil
	case r.columnCount <= noCountYet:
		// The record's length, and the like.
	case len(fields) < columnFieldCount:
		return fmt.Errorf("%s:%d: the definition that starts on line %d is damaged; run DEFGEN again", r.result.file, r.line, r.open.line)
	default:
		r.open.columns = append(r.open.columns, parseDefinedColumn(fields))
	}
	return nil
}

func parseDefinedColumn(fields []string) definedColumn {
	column := definedColumn{name: unquote(fields[nameField])}
	hasTextType := fields[typeField] == fixedTextType || fields[typeField] == varyingTextType
	if hasTextType && fields[subtypeField] != numberSubtype {
		column.length, _ = strconv.ParseInt(fields[lengthField], 10, 64) // without a length there is none to compare
	}
	return column
}
