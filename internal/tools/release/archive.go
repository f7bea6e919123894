package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

type archiveFormat struct {
	extension string
	write     func(out io.Writer, content fs.FS) error
}

var (
	zipFormat     = archiveFormat{extension: ".zip", write: writeZip}
	tarGzipFormat = archiveFormat{extension: ".tar.gz", write: writeTarGzip}
)

func (b build) format() archiveFormat {
	if b.goos == "windows" {
		return zipFormat
	}
	return tarGzipFormat
}

func (b build) archiveName() string { return b.baseName() + b.format().extension }

func (b build) writeArchive(folder string) error {
	var archive bytes.Buffer
	if err := b.format().write(&archive, os.DirFS(b.staging)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, b.archiveName()), archive.Bytes(), 0o666)
}

func writeZip(out io.Writer, content fs.FS) error {
	archive := zip.NewWriter(out)
	if err := archive.AddFS(content); err != nil {
		return err
	}
	return archive.Close()
}

func writeTarGzip(out io.Writer, content fs.FS) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	if err := archive.AddFS(content); err != nil {
		return err
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return compressed.Close()
}
