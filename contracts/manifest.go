package contracts

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/contracts/internal/dbt"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
)

// LoadAll is like Load, and also reads a dbt manifest.json, which holds any number of
// contracts. The Text of each is its translation into ODCS, and its positions are in that
// text, with the manifest's path, a # and the contract's id as their File.
func LoadAll(path string) ([]*Contract, error) {
	return LoadAllWith(path, func(name string) ([]byte, error) {
		if name == path {
			return readContractOrManifest(path)
		}
		return readFile(name)
	})
}

// LoadAllWith is to LoadAll what LoadWith is to Load.
func LoadAllWith(path string, read func(path string) ([]byte, error)) ([]*Contract, error) {
	raw, err := read(path)
	if err != nil {
		return nil, err
	}
	if text := decode(raw); dbt.IsArtifact(text) {
		return readManifest(path, text)
	}
	r, err := newFiles(read).openText(path, path, raw)
	if err != nil {
		return nil, err
	}
	return []*Contract{r.finish()}, nil
}

// readContractOrManifest reads past the limit on a contract only in what may be a manifest.
func readContractOrManifest(path string) ([]byte, error) {
	raw, err := readFile(path)
	if err != nil || len(raw) <= doc.MaxBytes || !dbt.IsArtifact(decode(raw)) && !strings.HasSuffix(path, "manifest.json") {
		return raw, err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > dbt.MaxBytes {
		return nil, manifestTooLarge(path)
	}
	return readStart(path, dbt.MaxBytes+1)
}

func manifestTooLarge(path string) error {
	return problemAt(path, start, "the manifest is larger than the limit of %d MB", dbt.MaxBytes>>20)
}

func readManifest(path string, text []byte) ([]*Contract, error) {
	if len(text) > dbt.MaxBytes {
		return nil, manifestTooLarge(path)
	}
	project, err := dbt.ReadProject(text)
	if err != nil {
		return nil, problemAt(path, start, "%v", err)
	}
	ids := project.IDs()
	all, failures := make([]*Contract, len(ids)), make([]error, len(ids))
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for i, id := range ids {
		reading.Go(func() error {
			all[i], failures[i] = readTranslation(path, path+"#"+id, project.Contract(id))
			return nil
		})
	}
	_ = reading.Wait()
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	return all, nil
}

// readTranslation reads the text and not the tree, so that the store's copy and init's files give the same terms.
func readTranslation(path, name string, root *doc.Node) (*Contract, error) {
	text, err := root.YAML()
	if err != nil {
		return nil, fileError(name, err)
	}
	r, err := newFiles(readFile).openText(path, name, text)
	if err != nil {
		return nil, err
	}
	return r.finish(), nil
}

// dropUnpromised leaves out what dbt does not promise: a column that is only documented, and an ephemeral model's table.
func (r *reader) dropUnpromised() {
	isEphemeral := func(o *Object) bool { return customProperty(r.nodes[scope{object: o}], dbt.NoTable).True() }
	for s := range r.nodes {
		if p := s.property; p != nil && customProperty(r.nodes[scope{object: s.object}], dbt.Documented).True() {
			p.Undeclared, p.LogicalType, p.PhysicalType = true, "", ""
		}
	}
	r.drafts = slices.DeleteFunc(r.drafts, func(d *draft) bool {
		switch d.Rule.(type) {
		case rule.Exists, rule.Type:
			return isEphemeral(d.Object) || d.Property != nil && d.Property.Undeclared
		}
		return false
	})
	for _, d := range r.drafts {
		if isEphemeral(d.Object) {
			d.Object, d.Property = nil, nil
		}
	}
	r.contract.Objects = slices.DeleteFunc(r.contract.Objects, isEphemeral)
}
