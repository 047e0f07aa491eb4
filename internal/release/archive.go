package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os/exec"
	"path"
	"strconv"
	"strings"
	"time"
)

// pack gives the name and bytes of an archive that unpacks into one folder. Its files bear the time of the commit.
func (p platform) pack(version string, files []file) (string, []byte, error) {
	seconds, err := output(exec.Command("git", "log", "-1", "--no-show-signature", "--format=%ct"))
	if err != nil {
		return "", nil, err
	}
	committed, err := strconv.ParseInt(strings.TrimSpace(string(seconds)), 10, 64)
	if err != nil {
		return "", nil, err
	}
	folder := "garner_" + version + "_" + strings.ReplaceAll(string(p), "/", "_")
	write, extension := writeTarGz, ".tar.gz"
	if p.isWindows() {
		write, extension = writeZip, ".zip"
	}
	var archive bytes.Buffer
	err = write(&archive, folder, time.Unix(committed, 0).UTC(), files)
	return folder + extension, archive.Bytes(), err
}

func writeTarGz(w io.Writer, folder string, modified time.Time, files []file) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{Name: path.Join(folder, f.name), Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: modified}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(w io.Writer, folder string, modified time.Time, files []file) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: path.Join(folder, f.name), Method: zip.Deflate, Modified: modified}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
