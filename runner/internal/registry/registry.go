// Package registry reads subjects from a schema registry, and compares their schemas with contracts.
package registry

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/twmb/franz-go/pkg/sr"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/draft"
	"github.com/assay/assay/runner/internal/schemas"
)

const (
	maxReferences = 1000
	// maxEarlier is how many versions before the latest are searched for a guarantee that it dropped.
	maxEarlier = 50
)

// Registry is the schema registry of a deployment. It is safe for concurrent use.
type Registry struct {
	client func() (*client, error)
	// known holds the *versions of each subject, by its name.
	known sync.Map
}

// New connects to nothing, and needs no valid settings until a subject is asked for.
func New(settings config.SchemaRegistry) *Registry {
	return &Registry{client: sync.OnceValues(func() (*client, error) { return newClient(settings, requestTimeout) })}
}

// Draft drafts a contract from the latest schema of a subject. The server may be empty.
func (r *Registry) Draft(ctx context.Context, subject string, server contracts.Server) (*draft.Contract, error) {
	if subject == "" {
		return nil, errors.New("name a subject, as in registry:orders-value")
	}
	s, err := r.subject(ctx, subject)
	if err != nil {
		return nil, err
	}
	latest, err := s.schema(ctx, s.latest.Version)
	if err != nil {
		return nil, err
	}
	return latest.Draft(server)
}

// versions is a subject at one latest version. Nothing in it can change while that stays the latest.
type versions struct {
	client  *client
	name    string
	latest  sr.SubjectSchema
	schemas sync.Map // The *schemas.Registered that have been fetched, by version.
}

// subject always asks for the latest version, since a remembered one could hide a breaking change.
func (r *Registry) subject(ctx context.Context, name string) (*versions, error) {
	c, err := r.client()
	if err != nil {
		return nil, err
	}
	latest, err := c.schema(ctx, name, latestVersion)
	if err != nil {
		return nil, err
	}
	if known, found := r.known.Load(name); found {
		if v := known.(*versions); v.latest.ID == latest.ID && v.latest.Version == latest.Version && v.latest.Schema.Schema == latest.Schema.Schema {
			return v, nil
		}
	}
	v := &versions{client: c, name: name, latest: latest}
	r.known.Store(name, v)
	return v, nil
}

// schema gives one version with its references.
func (v *versions) schema(ctx context.Context, version int) (_ *schemas.Registered, err error) {
	if known, found := v.schemas.Load(version); found {
		return known.(*schemas.Registered), nil
	}
	stored := v.latest
	if version != v.latest.Version {
		if stored, err = v.client.schema(ctx, v.name, version); err != nil {
			return nil, err
		}
	}
	schema := &schemas.Registered{Subject: v.name, Version: version, Format: stored.Type, Text: stored.Schema.Schema}
	if err := v.addReferences(ctx, schema, v.name, stored.References, map[string]bool{}); err != nil {
		return nil, err
	}
	v.schemas.Store(version, schema)
	return schema, nil
}

// subjectContext is the namespace in front of a subject's name.
var subjectContext = regexp.MustCompile(`^:\.[^:]*:`)

// addReferences takes the first schema that it meets under each name.
func (v *versions) addReferences(ctx context.Context, to *schemas.Registered, from string, references []sr.SchemaReference, seen map[string]bool) error {
	for _, reference := range references {
		if seen[reference.Name] {
			continue
		}
		if seen[reference.Name] = true; len(seen) > maxReferences {
			return errors.New(to.String() + " has more than the limit of " + strconv.Itoa(maxReferences) + " references")
		}
		subject := reference.Subject
		if !subjectContext.MatchString(subject) {
			subject = subjectContext.FindString(from) + subject
		}
		stored, err := v.client.schema(ctx, subject, reference.Version)
		if err != nil {
			return fmt.Errorf("%v refers to %s: %w", to, reference.Name, err)
		}
		if err := v.addReferences(ctx, to, subject, stored.References, seen); err != nil {
			return err
		}
		to.References = append(to.References, schemas.Reference{Name: reference.Name, Text: stored.Schema.Schema})
	}
	return nil
}

// earlier lists the versions before the latest, the newest first.
func (v *versions) earlier(ctx context.Context) ([]int, error) {
	if v.latest.Version == 1 {
		return nil, nil
	}
	all, err := v.client.versions(ctx, v.name)
	all = slices.DeleteFunc(all, func(version int) bool { return version >= v.latest.Version })
	slices.SortFunc(all, func(a, b int) int { return b - a })
	return all[:min(len(all), maxEarlier)], err
}
