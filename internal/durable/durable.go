// Package durable writes files that survive a crash whole or not at all.
package durable

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// scratchPattern names a file that is still being written.
const scratchPattern = ".*.partial"

// WriteFile replaces the file at path, making its folder if need be. When it
// returns, the content is on the disk.
func WriteFile(path string, content []byte) error {
	return replace(path, content, (*os.File).Sync, Rename)
}

// WriteShared is WriteFile for a file that other users may read.
func WriteShared(path string, content []byte) error {
	return replace(path, content, func(file *os.File) error {
		_ = file.Chmod(0o644) // Some mounted folders have no modes.
		return file.Sync()
	}, Rename)
}

// WriteCache does not wait for the disk. The file outlasts a kill, and a power cut may damage it.
func WriteCache(path string, content []byte) error {
	return replace(path, content, func(*os.File) error { return nil }, os.Rename)
}

func replace(path string, content []byte, finish func(*os.File) error, rename func(from, to string) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, scratchPattern)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, finish(file), file.Close()); err == nil {
		err = rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}

// ReadJSON reads a file whose member "format" is from 1 to newest. One that is not JSON,
// or that isWhole then finds wanting, gets the ending .damaged, and so is reported once.
func ReadJSON(path string, newest int, into any, isWhole func() bool) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var head struct{ Format int }
	switch err := json.Unmarshal(content, &head); {
	case head.Format > newest:
		return fmt.Errorf("%s: a newer Assay wrote this in format %d; upgrade Assay", path, head.Format)
	case err != nil || head.Format < 1 || json.Unmarshal(content, into) != nil || !isWhole():
		return errors.Join(fmt.Errorf("%s: it is damaged, and is kept with the ending .damaged", path), os.Rename(path, path+".damaged"))
	}
	return nil
}

// Rename moves a file within its folder, and waits until the disk has the new name.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil || runtime.GOOS == "windows" {
		return err
	}
	dir, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// List gives, sorted, the paths of the files in dir whose names end with suffix.
func List(dir, suffix string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), suffix) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// Expire removes the files in dir whose names end with suffix, once they are that old.
func Expire(dir, suffix string, age time.Duration) {
	for _, path := range List(dir, suffix) {
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > age {
			_ = os.Remove(path)
		}
	}
}

// Sweep removes what killed processes left half-written in dir.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if scratch, _ := filepath.Match(scratchPattern, entry.Name()); !scratch {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
