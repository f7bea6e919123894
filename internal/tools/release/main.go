// Command release builds static archives of driftcheck, deb and rpm packages, and their checksums.
// Run it in the project's root.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/driftcheck/driftcheck/internal/program/version"
)

const defaultPlatforms = "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64"

// release is what the command line asks for.
type release struct {
	version string
	folder  string
	// platforms are each GOOS/GOARCH.
	platforms []string
	// packages are the formats that Linux gets beside its archive.
	packages []string
}

func main() {
	number := flag.String("version", version.String(), "the release's number")
	folder := flag.String("o", "dist", "where the files go")
	platforms := flag.String("platforms", defaultPlatforms, "what to build for")
	packages := flag.String("packages", "deb rpm", "the packages to build for Linux")
	flag.Parse()

	r := release{version: *number, folder: *folder, platforms: strings.Fields(*platforms), packages: strings.Fields(*packages)}
	if err := r.write(); err != nil {
		log.Fatal(err)
	}
}

func (r release) write() error {
	work, err := os.MkdirTemp("", "release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	if err := os.MkdirAll(r.folder, 0o777); err != nil {
		return err
	}

	// The man pages and completions are the same everywhere, and only this machine's program can be asked for them.
	host := build{version: r.version, goos: runtime.GOOS, goarch: runtime.GOARCH, staging: filepath.Join(work, "host")}
	if err := host.compile(); err != nil {
		return err
	}
	generated := filepath.Join(work, "generated")
	if err := generate(filepath.Join(host.staging, programName), r.version, generated); err != nil {
		return err
	}

	var names []string
	for _, platform := range r.platforms {
		goos, goarch, _ := strings.Cut(platform, "/")
		b := build{version: r.version, goos: goos, goarch: goarch, staging: filepath.Join(work, goos+"_"+goarch)}
		written, err := r.writePlatform(b, generated)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		names = append(names, written...)
	}
	return r.writeSums(names)
}

// writePlatform returns the names of the files that it wrote.
func (r release) writePlatform(b build, generated string) ([]string, error) {
	if err := b.stage(generated); err != nil {
		return nil, err
	}
	if err := b.writeArchive(r.folder); err != nil {
		return nil, fmt.Errorf("packing: %w", err)
	}
	names := []string{b.archiveName()}
	if b.goos != "linux" {
		return names, nil
	}

	for _, format := range r.packages {
		if err := b.writePackage(format, r.folder); err != nil {
			return nil, fmt.Errorf("making the %s package: %w", format, err)
		}
		names = append(names, b.packageName(format))
	}
	return names, nil
}

func (r release) writeSums(names []string) error {
	var sums bytes.Buffer
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(r.folder, name))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), name)
	}
	return os.WriteFile(filepath.Join(r.folder, "SHA256SUMS"), sums.Bytes(), 0o666)
}
