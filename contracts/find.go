package contracts

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/dbt"
	"github.com/assay/assay/internal/doc"
)

const configName = "assay.yaml"

// Find lists the contracts that files, folders and globs name, each once. In a
// glob, ** stands for any number of folders.
//
// Folders are searched to any depth. Folders and globs skip hidden files, assay.yaml, and
// files that are clearly not contracts, but never a broken contract. A dbt manifest is
// found only directly in a folder that is named, or by a glob that matches it. A pattern that
// matches nothing is an error, and the other patterns' files are still returned.
func Find(patterns ...string) ([]string, error) {
	var found []string
	var failures []error
	seen := map[string]bool{}
	for _, pattern := range patterns {
		// The shell includes assay.yaml when it expands *.yaml.
		if filepath.Base(pattern) == configName && len(patterns) > 1 {
			continue
		}
		paths, err := expand(pattern)
		failures = append(failures, err)
		for _, path := range paths {
			if id := canonicalPath(path); !seen[id] {
				seen[id] = true
				found = append(found, path)
			}
		}
	}
	return found, errors.Join(failures...)
}

// canonicalPath gives the same name to every path of one file.
func canonicalPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func expand(pattern string) ([]string, error) {
	matches := []string{pattern}
	info, err := os.Stat(pattern)
	switch {
	case err == nil && !info.IsDir():
		return matches, nil
	case err != nil && !strings.ContainsAny(pattern, "*?["):
		return nil, fileError(pattern, err)
	case err != nil:
		if matches, err = glob(pattern); err != nil {
			return nil, fmt.Errorf("%s: %w", pattern, err)
		}
	}
	var paths []string
	for _, match := range matches {
		err := walk(match, func(path string, isDir bool) {
			if !isDir && mayBeContract(path, path == match || filepath.Dir(path) == filepath.Clean(pattern)) {
				paths = append(paths, path)
			}
		})
		if err != nil {
			return nil, err
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s: no contracts found", pattern)
	}
	return paths, nil
}

func glob(pattern string) ([]string, error) {
	before, after, deep := strings.Cut(pattern, "**")
	if !deep {
		matches, err := filepath.Glob(pattern)
		return slices.DeleteFunc(matches, func(match string) bool { return isHidden(match) && !isHidden(pattern) }), err
	}
	if after == "" || !os.IsPathSeparator(after[0]) {
		after = "*" + after
	}
	roots, err := filepath.Glob(filepath.Clean(before))
	var matches []string
	for _, root := range roots {
		err = errors.Join(err, walk(root, func(path string, isDir bool) {
			if isDir && err == nil {
				var within []string
				within, err = glob(filepath.Join(path, after))
				matches = append(matches, within...)
			}
		}))
	}
	return matches, err
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

// walk visits root and all below it that is not hidden. It follows links, and
// enters each folder once.
func walk(root string, visit func(path string, isDir bool)) error {
	entered := map[string]bool{}
	var enter func(path string) error
	enter = func(path string) error {
		// A dangling link is passed on, to fail when it is loaded.
		info, _ := os.Stat(path)
		if info == nil || info.Mode().IsRegular() {
			visit(path, false)
		}
		if info == nil || !info.IsDir() || entered[canonicalPath(path)] {
			return nil
		}
		entered[canonicalPath(path)] = true
		visit(path, true)
		entries, err := os.ReadDir(path)
		if err != nil {
			return fileError(path, err)
		}
		for _, entry := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return isHidden(e.Name()) }) {
			if err := enter(filepath.Join(path, entry.Name())); err != nil {
				return err
			}
		}
		return nil
	}
	return enter(root)
}

func hasContractExtension(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

var (
	contractName = regexp.MustCompile(`(?i)(\.odcs|\bdatacontract)\.\w+$`)
	contractMark = regexp.MustCompile(`(?m)^["']?(kind["']?\s*:\s*["']?DataContract\b|dataContractSpecification\b)`)
	// These tell a broken contract from a template, in a file that does not parse.
	contractWord = regexp.MustCompile(`(?i)datacontract|slaProperties|logicalType|apiVersion\W+v3\.`)
	templateMark = regexp.MustCompile(`\{\{|\{%`)
)

// mayBeContract takes a dbt manifest only if it is named: a project's folder holds copies and packages' own.
func mayBeContract(path string, named bool) bool {
	if !hasContractExtension(path) || filepath.Base(path) == configName {
		return false
	}
	const sniffed = 256 << 10 // Keeps data files from being parsed whole.
	raw, err := readStart(path, sniffed)
	text := string(decode(raw))
	if dbt.IsArtifact([]byte(text)) {
		return named && dbt.IsManifest([]byte(text))
	}
	if err != nil || contractName.MatchString(path) || contractMark.MatchString(text) {
		return true
	}
	if len(raw) == sniffed {
		return contractWord.MatchString(text)
	}
	if file, err := doc.Parse(text); err == nil {
		return len(file.Documents) == 0 || slices.ContainsFunc(file.Documents, isContract)
	}
	return contractWord.MatchString(text) || !templateMark.MatchString(text) && !startsWithRecord(text)
}

// startsWithRecord recognises JSON Lines.
func startsWithRecord(text string) bool {
	var record map[string]json.RawMessage
	err := json.NewDecoder(strings.NewReader(text)).Decode(&record)
	return err == nil || errors.Is(err, io.EOF)
}
