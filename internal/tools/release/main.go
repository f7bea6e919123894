// Command release builds static archives of driftcheck, with their checksums. Run it in the project's root.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/driftcheck/driftcheck/internal/program/version"
)

func main() {
	number := flag.String("version", version.String(), "the release's number")
	folder := flag.String("o", "dist", "where the archives go")
	platforms := flag.String("platforms", "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64", "what to build for")
	flag.Parse()
	if err := release(*number, *folder, strings.Fields(*platforms)); err != nil {
		log.Fatal(err)
	}
}

func release(number, folder string, platforms []string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, platform := range platforms {
		system, processor, _ := strings.Cut(platform, "/")
		archive, extension, err := build(number, system, processor)
		name := fmt.Sprintf("driftcheck_%s_%s_%s%s", number, system, processor, extension)
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), archive, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums.Bytes(), 0o666)
}

// build leaves cgo out, so the program needs no library and reaches Oracle through go-ora.
func build(number, system, processor string) (archive []byte, extension string, err error) {
	content, err := os.MkdirTemp("", "release")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(content)
	compiler := exec.Command("go", "build", "-trimpath", "-o", content, "-ldflags", "-s -w -X github.com/driftcheck/driftcheck/internal/program/version.release="+number, "./cmd/driftcheck")
	compiler.Env, compiler.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor), os.Stderr
	if err := errors.Join(compiler.Run(), os.CopyFS(filepath.Join(content, "docs"), os.DirFS("docs"))); err != nil {
		return nil, "", err
	}
	notices, err := licences(compiler.Env)
	if err = errors.Join(err, os.WriteFile(filepath.Join(content, "THIRD_PARTY_LICENSES"), notices, 0o644)); err != nil {
		return nil, "", err
	}
	for _, name := range []string{"README.md", "LICENSE"} {
		text, err := os.ReadFile(name)
		if err = errors.Join(err, os.WriteFile(filepath.Join(content, name), text, 0o644)); err != nil {
			return nil, "", err
		}
	}
	return pack(os.DirFS(content), system == "windows")
}

func pack(content fs.FS, zipped bool) (archive []byte, extension string, err error) {
	var packed bytes.Buffer
	if zipped {
		w := zip.NewWriter(&packed)
		err = errors.Join(w.AddFS(content), w.Close())
		return packed.Bytes(), ".zip", err
	}
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	err = errors.Join(w.AddFS(content), w.Close(), compressed.Close())
	return packed.Bytes(), ".tar.gz", err
}
