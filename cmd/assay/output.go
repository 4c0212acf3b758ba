package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/assay/assay/contracts"
)

// emit writes a command's result to the file, or else to standard output.
func (a *app) emit(path string, render func(colors palette) []byte) error {
	if path == "" || path == "-" {
		_, err := a.stdout.Write(render(paletteFor(a.stdout)))
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, render(false), 0o644)
}

// emitVerbatim is emit for text that has no colours, and may hold any character.
func (a *app) emitVerbatim(path string, text []byte) error {
	if path == "" || path == "-" {
		_, err := a.verbatim().Write(text)
		return err
	}
	return a.emit(path, func(palette) []byte { return text })
}

// refuseOverwrite refuses an output that would replace one of the contracts.
func refuseOverwrite(output string, loaded []*contracts.Contract) error {
	if existing, err := os.Stat(output); err == nil {
		for _, contract := range loaded {
			if info, err := os.Stat(contract.Path); err == nil && os.SameFile(existing, info) {
				return fmt.Errorf("--output would overwrite the contract %s", contract.Path)
			}
		}
	}
	return nil
}
