package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const (
	programName     = "driftcheck"
	mainPackage     = "./cmd/" + programName
	versionVariable = "github.com/driftcheck/driftcheck/internal/program/version.release"
)

// build is a release for one platform.
type build struct {
	version string
	goos    string
	goarch  string
	// staging is the folder that holds its files, as the archive has them.
	staging string
}

func (b build) baseName() string {
	return fmt.Sprintf("%s_%s_%s_%s", programName, b.version, b.goos, b.goarch)
}

// goCommand leaves cgo out, so the program needs no library and reaches Oracle through go-ora.
func (b build) goCommand(args ...string) *exec.Cmd {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+b.goos, "GOARCH="+b.goarch)
	command.Stderr = os.Stderr
	return command
}

func (b build) compile() error {
	linkerFlags := fmt.Sprintf("-s -w -X %s=%s", versionVariable, b.version)
	into := b.staging + string(filepath.Separator)
	if err := b.goCommand("build", "-trimpath", "-o", into, "-ldflags", linkerFlags, mainPackage).Run(); err != nil {
		return fmt.Errorf("compiling: %w", err)
	}
	return nil
}

// stage gathers the program, its documents, the files of the README's examples, and the generated folder.
func (b build) stage(generated string) error {
	if err := b.compile(); err != nil {
		return err
	}
	if err := os.CopyFS(b.staging, os.DirFS(generated)); err != nil {
		return err
	}
	for _, folder := range []string{"docs", "fixtures/shop"} {
		if err := os.CopyFS(filepath.Join(b.staging, folder), os.DirFS(folder)); err != nil {
			return fmt.Errorf("copying %s: %w", folder, err)
		}
	}

	for _, name := range []string{"README.md", "LICENSE"} {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := b.add(name, text); err != nil {
			return err
		}
	}

	terms, err := b.licences()
	if err != nil {
		return fmt.Errorf("gathering licences: %w", err)
	}
	return b.add("THIRD_PARTY_LICENSES", terms)
}

func (b build) add(name string, content []byte) error {
	return os.WriteFile(filepath.Join(b.staging, name), content, 0o644)
}
