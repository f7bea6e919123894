package main

import (
	"os"
	"strconv"

	"golang.org/x/term"
)

// asTerminal returns a reader or a writer as a file if it is a terminal, and nil otherwise.
func asTerminal(stream any) *os.File {
	file, isFile := stream.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return file
}

// screenWidth returns the width of the terminal on stdout, or else COLUMNS, or else 0 for the default.
func (a *app) screenWidth() int {
	if screen := asTerminal(a.stdout); screen != nil {
		width, _, err := term.GetSize(int(screen.Fd()))
		if err == nil && width > 0 {
			return width
		}
	}

	columns, err := strconv.Atoi(os.Getenv("COLUMNS"))
	if err != nil {
		return 0
	}
	return columns
}

func (a *app) takesColor() bool {
	refused := a.noColor || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb"
	return !refused && asTerminal(a.stdout) != nil
}
