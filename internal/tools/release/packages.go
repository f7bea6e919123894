package main

import (
	"os"
	"os/exec"
	"path/filepath"
)

// nfpm runs as a program of its own: as a library it needs an older gobwas/glob than driftcheck does.
const nfpm = "github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.48.0"

const packageSettings = "internal/tools/release/nfpm.yaml"

func (b build) packageName(format string) string { return b.baseName() + "." + format }

func (b build) writePackage(format, folder string) error {
	target := filepath.Join(folder, b.packageName(format))
	command := exec.Command("go", "run", nfpm, "package", "--config", packageSettings, "--packager", format, "--target", target)
	command.Env = append(os.Environ(), "RELEASE_VERSION="+b.version, "RELEASE_ARCH="+b.goarch, "RELEASE_FILES="+b.staging)
	command.Stderr = os.Stderr
	return command.Run()
}
