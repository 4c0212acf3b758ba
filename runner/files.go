package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/driver"
	"github.com/assay/assay/internal/driver/duck"
	"github.com/assay/assay/internal/driver/engines"
	"github.com/assay/assay/internal/measures"
	"github.com/assay/assay/internal/planning"
	"github.com/assay/assay/internal/vars"
	"github.com/assay/assay/runner/internal/files"
)

// fileSources is the files of a local or an s3 server, typed as the contract says.
func (r *Runner) fileSources(contract *contracts.Contract, server contracts.Server, variables *vars.Resolver) ([]files.Source, error) {
	if len(contract.Servers) == 0 {
		return nil, errors.New("the contract names no server; add one, or check a DuckDB file with --db")
	}
	server, err := expandServer(server, variables)
	if err != nil {
		return nil, err
	}
	place, err := r.filePlace(contract, server)
	if err != nil {
		return nil, err
	}
	readings := compiler.Readings(contract, planning.Inputs{Variables: variables})
	var sources []files.Source
	byName := func(a, b *contracts.Object) int { return cmp.Compare(a.Name, b.Name) }
	for _, object := range slices.Concat(contract.Objects, slices.SortedFunc(maps.Keys(readings), byName)) {
		source := place
		source.Referred = !slices.Contains(contract.Objects, object)
		if own, found := r.foreignPlace(object, server.Name, variables); found {
			source = own
		}
		// The checks of an object whose name has an unset variable say so.
		if source.Name, err = variables.Expand(cmp.Or(object.PhysicalName, object.Name)); err == nil {
			source.Alias, source.Readings = object.Name, readings[object]
			if !slices.ContainsFunc(sources, func(other files.Source) bool { return other.Name == source.Name }) {
				sources = append(sources, source)
			}
		}
	}
	return sources, nil
}

// fileTarget is read afresh for each run, since files change and each contract types them its own way.
func (r *Runner) fileTarget(sources []files.Source, earlier *measures.Set) target {
	t := r.targetOf(duck.Driver{}, driver.Settings{})
	t.key, t.once = "files "+uuid.NewString(), true
	t.open = func(ctx context.Context) (driver.Conn, error) {
		return files.Open(ctx, r.engineLimits(), sources, earlier)
	}
	t.dataset = func(table string) driver.Dataset {
		if at := slices.IndexFunc(sources, func(s files.Source) bool { return s.Name == table }); at >= 0 {
			return sources[at].Dataset()
		}
		return driver.Dataset{}
	}
	return t
}

// filePlace is what the sources of one server have in common.
func (r *Runner) filePlace(contract *contracts.Contract, server contracts.Server) (files.Source, error) {
	place := files.Source{Format: server.Format, Delimiter: server.Delimiter, Encoding: server.Encoding, Quote: server.Quote, Shared: len(contract.Objects) > 1}
	if server.NullValues != nil {
		place.NullValues = *server.NullValues
	}
	switch strings.ToLower(server.Type) {
	case "s3":
		place.Pattern, place.Store = server.Location, &files.S3{Endpoint: server.EndpointURL, Settings: r.config.S3}
	case "local":
		place.Pattern = config.ExpandHome(strings.TrimPrefix(cmp.Or(server.Path, server.Location), "file://"))
		place.Store = files.Disk{filepath.Dir(contract.Path), "."}
	default:
		return place, fmt.Errorf("a server of type %q cannot be checked; the supported types are %s, local and s3. "+
			"Choose another of the contract's servers with --server, or check a DuckDB copy of the data with --db", server.Type, strings.Join(engines.Names(), ", "))
	}
	if place.Pattern == "" {
		return place, errors.New("the server names no files; give a local server a path, and an s3 server a location")
	}
	return place, nil
}

// foreignPlace is where another contract keeps one of its objects, if that is in files.
func (r *Runner) foreignPlace(object *contracts.Object, serverName string, variables *vars.Resolver) (files.Source, bool) {
	if object.File == "" {
		return files.Source{}, false
	}
	other, err := contracts.Load(object.File)
	if err != nil {
		return files.Source{}, false
	}
	server, err := chooseServer(other, serverName)
	if err != nil && len(other.Servers) != 1 {
		return files.Source{}, false
	} else if err != nil {
		server = other.Servers[0]
	}
	if server, err = expandServer(server, variables); err != nil {
		return files.Source{}, false
	}
	place, err := r.filePlace(other, server)
	return place, err == nil
}
