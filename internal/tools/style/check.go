package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"unicode/utf8"
)

const (
	// mostBranches bounds a function's cyclomatic complexity. A switch counts once, since its cases read as a table.
	mostBranches = 15
	// mostOperators bounds the && and || of one condition.
	mostOperators = 3
	// longestLine is in characters, without the indentation.
	longestLine = 130
)

// checker gathers the faults of one file.
type checker struct {
	files  *token.FileSet
	faults []string
}

func check(path, text string) ([]string, error) {
	c := &checker{files: token.NewFileSet()}
	file, err := parser.ParseFile(c.files, path, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	ast.Inspect(file, c.visit)
	// A test's lines are often data, which is best left whole.
	if !strings.HasSuffix(path, "_test.go") {
		c.checkLines(path, text)
	}
	return c.faults, nil
}

func (c *checker) report(node ast.Node, fault string) {
	at := c.files.Position(node.Pos())
	c.faults = append(c.faults, fmt.Sprintf("%s:%d: %s", at.Filename, at.Line, fault))
}

func (c *checker) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.FuncDecl:
		if count := branches(node); count > mostBranches {
			c.report(node, fmt.Sprintf("%s has %d branches; split it", node.Name, count))
		}
	case *ast.IfStmt:
		c.checkHeader(node.Init)
	case *ast.SwitchStmt:
		c.checkHeader(node.Init)
	case *ast.AssignStmt:
		if len(node.Rhs) > 1 {
			c.report(node, "several assignments on one line")
		}
	case *ast.ForStmt:
		if node.Post != nil && operators(node.Cond) > 0 {
			c.report(node, "an if hidden in a loop's condition")
		}
	case *ast.IndexExpr:
		if _, isLiteral := node.X.(*ast.CompositeLit); isLiteral {
			c.report(node, "a literal indexed in place of an if or a switch")
		}
	case *ast.BinaryExpr:
		if operators(node) > mostOperators {
			c.report(node, "a long condition; name its parts")
			return false
		}
	}
	return true
}

// checkHeader allows only a declaration before the condition of an if or a switch.
func (c *checker) checkHeader(header ast.Stmt) {
	if header == nil {
		return
	}
	assignment, assigns := header.(*ast.AssignStmt)
	if !assigns || assignment.Tok != token.DEFINE {
		c.report(header, "a side effect in a header")
	}
}

func (c *checker) checkLines(path, text string) {
	for i, line := range strings.Split(text, "\n") {
		if utf8.RuneCountInString(strings.TrimSpace(line)) > longestLine {
			c.faults = append(c.faults, fmt.Sprintf("%s:%d: a line of over %d characters", path, i+1, longestLine))
		}
	}
}

// operators counts the && and || that make up a condition.
func operators(condition ast.Expr) int {
	binary, isBinary := ast.Unparen(condition).(*ast.BinaryExpr)
	if !isBinary || binary.Op != token.LAND && binary.Op != token.LOR {
		return 0
	}
	return 1 + operators(binary.X) + operators(binary.Y)
}

func branches(function *ast.FuncDecl) int {
	count := 1
	ast.Inspect(function, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt:
			count++
		case *ast.BinaryExpr:
			if node.Op == token.LAND || node.Op == token.LOR {
				count++
			}
		}
		return true
	})
	return count
}
