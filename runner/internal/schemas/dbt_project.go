package schemas

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/doc"
)

const projectFile = "dbt_project.yml"

// dbtProject is what a project says about its tables outside their schema.yml. Its zero value says nothing.
type dbtProject struct {
	dir      string
	settings *doc.Node
	// code holds the path of each model's file, by its name.
	code map[string]string
	// namesSchemas is set if a macro replaces dbt's way to name a custom schema.
	namesSchemas bool
}

var propertyKeys = []string{"models", "seeds", "snapshots", "sources", "groups", "exposures"}

// readFolder gives what all the schema.yml files under a path hold, as if they were one.
func (im *importer) readFolder() (*doc.Node, error) {
	all := doc.NewMapping(doc.Place{})
	err := walkProject(im.path, func(path string) error {
		if extension := strings.ToLower(filepath.Ext(path)); extension != ".yml" && extension != ".yaml" || filepath.Base(path) == projectFile {
			return nil
		}
		root, err := im.parseFile(path)
		for _, key := range propertyKeys {
			for _, item := range root.Get(key).Each() {
				all.Append(key, item)
			}
		}
		return err
	})
	if err == nil && len(all.Entries) == 0 {
		err = errors.New("it has no schema.yml that describes a dbt model or source")
	}
	if err != nil {
		return nil, err
	}
	return all, im.readProject()
}

func (im *importer) parseFile(path string) (*doc.Node, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	root, err := im.parse(path, text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return root, nil
}

// walkProject leaves out what dbt builds and installs.
func walkProject(root string, visit func(path string) error) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case !entry.IsDir():
			return visit(path)
		case path != root && (strings.HasPrefix(entry.Name(), ".") || slices.Contains([]string{"target", "dbt_packages", "venv"}, entry.Name())):
			return filepath.SkipDir
		}
		return nil
	})
}

// readProject looks for dbt_project.yml at the path and above it.
func (im *importer) readProject() (err error) {
	p := &im.project
	if p.dir, err = filepath.Abs(im.path); err != nil {
		return err
	}
	for _, absent := os.Stat(filepath.Join(p.dir, projectFile)); absent != nil; _, absent = os.Stat(filepath.Join(p.dir, projectFile)) {
		if p.dir == filepath.Dir(p.dir) {
			im.Notef("the project's name, schemas and lineage, since no %s was found", projectFile)
			return nil
		}
		p.dir = filepath.Dir(p.dir)
	}
	if p.settings, err = im.parseFile(filepath.Join(p.dir, projectFile)); err != nil {
		return err
	}
	p.code = map[string]string{}
	return walkProject(p.dir, func(path string) error {
		name, extension := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), filepath.Ext(path)
		if steps := p.steps(path); len(steps) > 1 && steps[0] == "macros" {
			text, _ := readText(path)
			p.namesSchemas = p.namesSchemas || schemaMacro.Match(text)
		} else if slices.Contains([]string{".sql", ".py", ".csv"}, extension) {
			p.code[name] = cmp.Or(p.code[name], path)
		}
		return nil
	})
}

func (p *dbtProject) name() string { return cmp.Or(p.settings.Word("name"), "project") }

func (p *dbtProject) steps(path string) []string {
	relative, _ := filepath.Rel(p.dir, path)
	return strings.Split(filepath.ToSlash(relative), "/")
}

// configKeys are read in dbt_project.yml with or without a plus. Any other key with none is a folder.
var configKeys = []string{"schema", "database", "alias", "materialized", "enabled", "tags", "meta", "group", "contract",
	"target_schema", "target_database", "severity", "warn_if", "error_if", "where"}

// layers lists the settings in dbt_project.yml for a node of some kind, such as models, the least specific first.
func (p *dbtProject) layers(kind, name string) (layers []*doc.Node) {
	steps := []string{p.name()}
	if path := p.code[name]; path != "" {
		within := p.steps(path)
		steps = append(steps, within[min(1, len(within)-1):len(within)-1]...)
	}
	level := p.settings.Get(kind)
	for _, step := range append(steps, name, "") {
		layer := doc.NewMapping(doc.Place{})
		for _, entry := range level.Pairs() {
			if key := strings.TrimPrefix(entry.Key, "+"); slices.Contains(configKeys, key) && entry.Key != step {
				layer.Set(key, entry.Value)
			}
		}
		layers, level = append(layers, layer), level.Get(step)
	}
	return layers
}

// file is the name of a model's file. Its latest version may leave out the suffix.
func (p *dbtProject) file(t *dbtTable) string {
	if name := doc.Merged(t.layers...).Word("defined_in"); name != "" || p.code[t.builtName()] == "" {
		return cmp.Or(name, t.name)
	}
	return t.builtName()
}

// configure puts the project's settings before a table's own, and those in its SQL after them.
func (p *dbtProject) configure(t *dbtTable) {
	if p.settings != nil && t.source == "" {
		t.layers = slices.Concat(p.layers(t.kind+"s", p.file(t)), t.layers, []*doc.Node{configIn(p.sql(p.file(t)))})
	}
}

var (
	schemaMacro = regexp.MustCompile(`macro\s+generate_schema_name\s*\(`)
	comments    = regexp.MustCompile(`(?s)\{#.*?#\}`)
	configCall  = regexp.MustCompile(`(?s)\{\{-?\s*config\s*\((.*?)\)\s*-?\}\}`)
	configValue = regexp.MustCompile(`(?:^|,)\s*(schema|database|alias|materialized|enabled|group)\s*=\s*(?:['"]([^'"]*)['"]|((?i:true|false)))\s*(?:$|,)`)
	references  = regexp.MustCompile(`\b(ref|source)\s*\(\s*(?:['"]([^'"]+)['"]\s*,\s*)?['"]([^'"]+)['"]\s*(?:,\s*v(?:ersion)?\s*=\s*['"]?([\w.]+))?`)
)

// sql is a model's own text, or empty.
func (p *dbtProject) sql(name string) string {
	if filepath.Ext(p.code[name]) != ".sql" {
		return ""
	}
	text, _ := readText(p.code[name])
	return comments.ReplaceAllString(string(text), "")
}

// configIn reads the settings that a model's SQL gives as plain values.
func configIn(sql string) *doc.Node {
	layer := doc.NewMapping(doc.Place{})
	for _, call := range configCall.FindAllStringSubmatch(sql, -1) {
		// Doubling the commas lets each match have its own.
		for _, setting := range configValue.FindAllStringSubmatch(strings.ReplaceAll(call[1], ",", ",,"), -1) {
			layer.Set(setting[1], doc.Text(doc.Place{}, setting[2]+setting[3]))
		}
	}
	return layer
}
