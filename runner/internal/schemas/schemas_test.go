package schemas

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/draft"
)

// TestRead drafts from the first file of each archive in testdata, and compares an outline with its file "want".
func TestRead(t *testing.T) {
	archives, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, name := range archives {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			folder := filepath.Join(t.TempDir(), "my schemas")
			if err := txtar.Write(archive, folder); err != nil {
				t.Fatal(err)
			}
			want, err := os.ReadFile(filepath.Join(folder, "want"))
			if err != nil {
				t.Fatal(err)
			}
			d, err := Read(filepath.Join(folder, archive.Files[0].Name), contracts.Server{})
			if err != nil {
				t.Fatal(err)
			}
			if got := outline(d); got != string(want) {
				t.Errorf("(-want +got):\n%s\ngot:\n%s", cmp.Diff(string(want), got), got)
			}
		})
	}
}

func TestPlaceDependsOnTheServer(t *testing.T) {
	path := filepath.Join(t.TempDir(), "schema.yml")
	const text = "sources: [{name: raw, tables: [{name: a}]}]\nmodels: [{name: b, config: {database: mart}}]"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for server, want := range map[contracts.Server]string{
		{Type: "snowflake", Schema: "dev"}: "a in raw.a\nb in mart.dev.b\n",
		{Type: "local", Path: "{object}.csv"}: "a\nb\nleft out: a: its schema raw, since the server holds files\n" +
			"left out: b: its database mart, since its schema is not known\n",
	} {
		d, err := Read(path, server)
		if err != nil {
			t.Fatal(err)
		}
		if got := outline(d); got != want {
			t.Errorf("%s: got\n%swant\n%s", server.Type, got, want)
		}
	}
}

// outline has a line for the team, and for each object, property and note.
func outline(d *draft.Contract) string {
	var out strings.Builder
	part := func(present bool, format string, args ...any) {
		if present {
			fmt.Fprintf(&out, format, args...)
		}
	}
	var property func(path string, p *draft.Property)
	property = func(path string, p *draft.Property) {
		out.WriteString(path)
		part(p.Type != "", " %s", p.Type)
		part(p.Required, " required")
		for _, option := range p.Options {
			part(true, " %s=%s", option.Name, option.Value.Text)
		}
		part(p.References != "", " -> %s", p.References)
		part(p.Classification != "", " classified %s", p.Classification)
		part(p.Tags != nil, " %v", p.Tags)
		out.WriteString("\n")
		for _, member := range p.Properties {
			property(path+"."+member.Name, member)
		}
		if p.Items != nil {
			property(path+"[]", p.Items)
		}
	}
	part(d.Team.Name != "" || d.Team.Members != nil, "team %+v\n", d.Team)
	for _, o := range d.Objects {
		out.WriteString(o.Name)
		part(o.PhysicalName != "", " in %s", o.PhysicalName)
		part(o.Closed, " closed")
		part(o.Tags != nil, " %v", o.Tags)
		out.WriteString("\n")
		for _, p := range o.Properties {
			property("  "+p.Name, p)
		}
	}
	for _, note := range d.Notes {
		part(true, "left out: %s\n", note)
	}
	return out.String()
}
