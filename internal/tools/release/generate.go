package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const programSummary = "Say what database replication will lose, corrupt or stop on"

// generator writes what the program itself knows: its help as man pages, and its completions.
type generator struct {
	program string
	version string
	folder  string
}

func generate(program, version, folder string) error {
	g := generator{program: program, version: version, folder: folder}
	for _, shell := range []string{"bash", "fish", "powershell", "zsh"} {
		script, err := g.ask("completion", shell)
		if err != nil {
			return err
		}
		if err := g.write("completions", programName+"."+shell, script); err != nil {
			return err
		}
	}
	return g.writePages(nil, programSummary)
}

func (g generator) ask(args ...string) ([]byte, error) {
	answer, err := exec.Command(g.program, args...).Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", programName, strings.Join(args, " "), err)
	}
	return answer, nil
}

func (g generator) write(folder, name string, content []byte) error {
	folder = filepath.Join(g.folder, folder)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, name), content, 0o644)
}

// writePages writes the page of a command, and those of the commands below it.
func (g generator) writePages(words []string, summary string) error {
	help, err := g.ask(append(slices.Clone(words), "--help")...)
	if err != nil {
		return err
	}
	p := readHelp(words, summary, string(help))

	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // it fails only for a wrong level
	p.write(packer, g.version)
	if err := packer.Close(); err != nil {
		return err
	}
	if err := g.write("man", p.name+".1.gz", packed.Bytes()); err != nil {
		return err
	}

	for _, below := range p.commands() {
		if err := g.writePages(append(slices.Clone(words), below.term), below.text); err != nil {
			return err
		}
	}
	return nil
}
