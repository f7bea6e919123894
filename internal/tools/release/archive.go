package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"io"
	"io/fs"
)

type archiveFormat struct {
	extension string
	write     func(out io.Writer, content fs.FS) error
}

var (
	zipFormat     = archiveFormat{extension: ".zip", write: writeZip}
	tarGzipFormat = archiveFormat{extension: ".tar.gz", write: writeTarGzip}
)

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
