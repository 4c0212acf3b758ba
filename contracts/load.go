package contracts

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/contracts/internal/dbt"
	"github.com/assay/assay/contracts/internal/dcs"
	"github.com/assay/assay/internal/doc"
)

// Load reads the contract in a YAML or JSON file. See Parse.
func Load(path string) (*Contract, error) { return LoadWith(path, readFile) }

// LoadWith is like Load, and gets the contract and the files that it refers to
// from read.
func LoadWith(path string, read func(path string) ([]byte, error)) (*Contract, error) {
	r, err := newFiles(read).open(path)
	if err != nil {
		return nil, err
	}
	return r.finish(), nil
}

func (r *reader) finish() *Contract {
	r.readTerms()
	r.dropUnpromised()
	r.assignCheckIDs()
	r.verifyAnomalies()
	r.contract.Problems = r.problems(slices.Concat(r.report.Remarks, r.unread))
	return r.contract
}

// Parse reads a contract from text, in ODCS 3 or the Data Contract Specification.
// Files that it refers to are looked for beside path.
//
// It fails, with a Problem, only when nothing can be checked. Whatever else is
// wrong is in the contract's Problems.
func Parse(path string, text []byte) (*Contract, error) {
	return LoadWith(path, func(name string) ([]byte, error) {
		if name == path {
			return text, nil
		}
		return readFile(name)
	})
}

// open reads a contract as far as its objects and properties, which is all that
// another contract needs of it.
func (f *files) open(path string) (*reader, error) {
	raw, err := f.read(path)
	if err != nil {
		return nil, err
	}
	if dbt.IsManifest(decode(raw)) {
		return nil, problemAt(path, start, "a dbt manifest holds many contracts, and one is needed here; 'assay init --from' writes a file for each")
	}
	return f.openText(path, path, raw)
}

// openText is open for the contract that positions call name.
func (f *files) openText(path, name string, raw []byte) (*reader, error) {
	text, file, err := parseFile(name, raw)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(file.Documents, isContract)
	if at < 0 {
		return nil, problemAt(path, file.Documents[0].Place,
			"this is not a data contract: it has neither kind: DataContract nor dataContractSpecification")
	}
	hash := sha256.Sum256([]byte(text))
	r := newReader(&Contract{Path: path, Text: text, Hash: hex.EncodeToString(hash[:])}, file.Documents[at], f)
	if r.file = name; isDCS(r.root) {
		if r.translation, err = dcs.Translate(dcs.File{Path: path, Root: r.root}, f.openDefinitions, &r.report); err != nil {
			return nil, locatedError(path, err)
		}
		r.root = r.translation.Root
	} else if err := r.validateODCS(); err != nil {
		return nil, err
	}
	r.reportUnread(file, at)
	r.readFundamentals()
	r.readObjects()
	return r, nil
}

// isContract reports whether a document is, or was meant to be, a data contract.
func isContract(root *doc.Node) bool {
	if kind := root.Word("kind"); kind != "" && !root.Has("dataContractSpecification") {
		return doc.Nearest(kind, []string{"DataContract"}) != "" || root.Get("schema").Is(doc.List) && root.Has("apiVersion")
	}
	objects := root.Get("schema").Each()
	return isDCS(root) || root.Has("slaProperties") || strings.HasPrefix(root.Word("apiVersion"), "v3.") ||
		root.Get("schema").Is(doc.List) && len(objects) > 0 && objects[0].Has("properties", "quality")
}

func isDCS(root *doc.Node) bool {
	return root.Has("dataContractSpecification") || root.Has("info") && root.Get("models").Is(doc.Mapping)
}

// reportUnread gives a result for each part of the file that the tree leaves out.
func (r *reader) reportUnread(file *doc.File, read int) {
	for _, repeat := range file.Repeats {
		r.unread = append(r.unread, doc.Remark{Place: repeat.Place, Message: repeat.Error()})
		if repeat.Differs {
			r.add(scope{}, repeat.Place, "duplicateKey", check.Broken("%v; that first value is not checked", repeat)).identity = repeat.Key
		}
	}
	for i, other := range file.Documents {
		if i != read {
			const message = "a file holds one contract, and this document is not checked; move it to a file of its own"
			r.unread = append(r.unread, doc.Remark{Place: other.Place, Message: message})
			r.add(scope{}, other.Place, "document", check.Broken(message))
		}
	}
}

// problems puts remarks in the order of the file, once each.
func (r *reader) problems(remarks []doc.Remark) []Problem {
	var problems []Problem
	for _, remark := range remarks {
		problems = append(problems, Problem{r.position(remark.Place), remark.Message, remark.Warning})
	}
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(a.Pos.Line-b.Pos.Line, a.Pos.Column-b.Pos.Column, strings.Compare(a.Message, b.Message))
	})
	return slices.Compact(problems)
}
