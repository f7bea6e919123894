// Command release builds static archives of driftcheck, with their checksums. Run it in the project's root.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/driftcheck/driftcheck/internal/program/version"
)

const (
	mainPackage      = "./cmd/driftcheck"
	versionVariable  = "github.com/driftcheck/driftcheck/internal/program/version.release"
	defaultPlatforms = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"
)

func main() {
	number := flag.String("version", version.String(), "the release's number")
	folder := flag.String("o", "dist", "where the archives go")
	platforms := flag.String("platforms", defaultPlatforms, "what to build for")
	flag.Parse()

	if err := release(*number, *folder, strings.Fields(*platforms)); err != nil {
		log.Fatal(err)
	}
}

// release writes an archive for each platform, given as GOOS/GOARCH, and SHA256SUMS.
func release(number, folder string, platforms []string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}

	var sums bytes.Buffer
	for _, platform := range platforms {
		goos, goarch, _ := strings.Cut(platform, "/")
		b := build{version: number, goos: goos, goarch: goarch}

		archive, err := b.archive()
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(folder, b.archiveName()), archive, 0o666); err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), b.archiveName())
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums.Bytes(), 0o666)
}

// build is a release for one platform.
type build struct {
	version string
	goos    string
	goarch  string
}

func (b build) format() archiveFormat {
	if b.goos == "windows" {
		return zipFormat
	}
	return tarGzipFormat
}

func (b build) archiveName() string {
	return fmt.Sprintf("driftcheck_%s_%s_%s%s", b.version, b.goos, b.goarch, b.format().extension)
}

// goCommand leaves cgo out, so the program needs no library and reaches Oracle through go-ora.
func (b build) goCommand(args ...string) *exec.Cmd {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+b.goos, "GOARCH="+b.goarch)
	command.Stderr = os.Stderr
	return command
}

// archive packs the program with its documents.
func (b build) archive() ([]byte, error) {
	staging, err := os.MkdirTemp("", "release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(staging)

	linkerFlags := fmt.Sprintf("-s -w -X %s=%s", versionVariable, b.version)
	if err := b.goCommand("build", "-trimpath", "-o", staging, "-ldflags", linkerFlags, mainPackage).Run(); err != nil {
		return nil, fmt.Errorf("compiling: %w", err)
	}
	if err := b.addDocuments(staging); err != nil {
		return nil, err
	}

	var archive bytes.Buffer
	if err := b.format().write(&archive, os.DirFS(staging)); err != nil {
		return nil, fmt.Errorf("packing: %w", err)
	}
	return archive.Bytes(), nil
}

func (b build) addDocuments(staging string) error {
	if err := os.CopyFS(filepath.Join(staging, "docs"), os.DirFS("docs")); err != nil {
		return fmt.Errorf("copying docs: %w", err)
	}

	for _, name := range []string{"README.md", "LICENSE"} {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(staging, name), text, 0o644); err != nil {
			return err
		}
	}

	terms, err := b.licences()
	if err != nil {
		return fmt.Errorf("gathering licences: %w", err)
	}
	return os.WriteFile(filepath.Join(staging, "THIRD_PARTY_LICENSES"), terms, 0o644)
}
