package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/assay/assay/internal/config"
	"github.com/assay/assay/internal/driver/engines"
	"github.com/assay/assay/internal/durable"
	"github.com/assay/assay/internal/vars"
	"github.com/assay/assay/runner/internal/delivery"
)

// catalog is one entry of publish in assay.yaml.
type catalog struct {
	name, dir       string
	receiver        receiver
	unusable        error // Reports wait in the queue while this is set.
	queue, rejected queue
	wake            delivery.Signal
	warn            func(error)
	log             *slog.Logger
}

// receiver speaks one catalog's protocol.
type receiver interface {
	// batchSize is how many checks send should get at once. It gets one report however many that has.
	batchSize() int
	// send sets the error of each attempt that fails. No two are of one contract.
	send(ctx context.Context, attempts []*attempt)
}

// keptRejected is how long a report that a catalog would not take can be sent again.
const keptRejected = 30 * 24 * time.Hour

func (c *catalog) sweep() {
	durable.Expire(c.rejected.dir, queueSuffix, keptRejected)
	for _, dir := range []string{c.queue.dir, c.rejected.dir, c.sentDir()} {
		durable.Sweep(dir)
	}
	if events, ok := c.receiver.(openLineage); ok && events.folder != "" {
		durable.Sweep(events.folder)
	}
}

func newCatalogs(cfg *config.Config, options Options) (catalogs []*catalog, err error) {
	unnamed := map[string]int{}
	for i, entry := range cfg.Publish {
		kind, err := kindOf(entry)
		name := entry.Name
		if name == "" {
			// The name, and not the address, finds the queue, which must outlast the repair of an address.
			name = kind
			if unnamed[kind]++; unnamed[kind] > 1 {
				name = fmt.Sprintf("%s-%d", kind, unnamed[kind])
			}
		}
		if err == nil && slices.ContainsFunc(catalogs, func(other *catalog) bool { return strings.EqualFold(other.name, name) }) {
			err = fmt.Errorf("another has the name %s", name)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: publish entry %d: %w", cmp.Or(entry.Place, config.FileName), i+1, err)
		}
		dir := filepath.Join(options.Dir, name)
		c := &catalog{
			name: name, dir: dir, queue: queue{filepath.Join(dir, "queue")}, rejected: queue{filepath.Join(dir, "rejected")},
			wake: delivery.NewSignal(), warn: options.Warn, log: options.Log,
		}
		c.receiver, c.unusable = newReceiver(cfg, entry, options.Warn)
		catalogs = append(catalogs, c)
	}
	return catalogs, nil
}

var plainName = regexp.MustCompile(`^[\w-]*$`)

// kindOf checks what can be wrong in an entry whatever the variables hold.
func kindOf(e config.Catalog) (string, error) {
	kinds := map[string]string{"openlineage": e.OpenLineage, "datahub": e.DataHub, "file": e.File}
	maps.DeleteFunc(kinds, func(_, target string) bool { return target == "" })
	switch {
	case len(kinds) != 1:
		return "", errors.New("it needs exactly one of openlineage, datahub and file")
	case !plainName.MatchString(e.Name):
		return "", errors.New("its name may have only letters, digits, _ and -")
	case !slices.Contains([]letterCase{"", lower, upper, keep}, letterCase(e.Case)):
		return "", errors.New("case is one of lower, upper and keep")
	case e.File != "" && e.Token != "":
		return "", errors.New("only openlineage or datahub has a token")
	case e.DataHub == "" && (e.Env != "" || e.PlatformInstance != nil):
		return "", errors.New("only datahub has env and platformInstance")
	case e.DataHub != "" && (e.Namespace != "" || e.DatasetNamespace != nil):
		return "", errors.New("only openlineage or file has namespace and datasetNamespace")
	}
	platforms := append(engines.Names(), "file", "s3")
	for _, byPlatform := range []map[string]string{e.DatasetNamespace, e.PlatformInstance} {
		for platform := range byPlatform {
			if !slices.Contains(platforms, platform) {
				return "", fmt.Errorf("%q is not a platform; they are %s", platform, english.WordSeries(platforms, "and"))
			}
		}
	}
	return slices.Collect(maps.Keys(kinds))[0], nil
}

// expander resolves an entry's variables, and keeps the first failure.
type expander struct {
	*vars.Resolver
	err error
}

func (x *expander) text(written string) string {
	value, err := x.Expand(written)
	x.err = cmp.Or(x.err, err)
	return strings.TrimSpace(value)
}

func (x *expander) each(written map[string]string) map[string]string {
	values := map[string]string{}
	for key, text := range written {
		values[key] = x.text(text)
	}
	return values
}

// endpoint takes a server's address, or else the whole address of its API.
func (x *expander) endpoint(written, token, apiPath string) endpoint {
	e := endpoint{token: x.text(token), secrets: x.Resolver}
	address, err := delivery.ParseURL(x.text(written))
	if x.err = cmp.Or(x.err, err); err != nil {
		return e
	}
	if path.Base(address.Path) != path.Base(apiPath) {
		address = address.JoinPath(apiPath)
	}
	e.url = address.String()
	return e
}

func newReceiver(cfg *config.Config, e config.Catalog, warn func(error)) (receiver, error) {
	// Only the address and the token are hidden in errors. The other settings are parts of names.
	secret, plain := &expander{Resolver: vars.New(os.LookupEnv, nil)}, &expander{Resolver: vars.New(os.LookupEnv, nil)}
	if e.DataHub != "" {
		hub := &dataHub{
			endpoint: secret.endpoint(e.DataHub, e.Token, "api/graphql"), warn: warn, letters: letterCase(e.Case),
			env: strings.ToUpper(cmp.Or(plain.text(e.Env), "PROD")), instances: plain.each(e.PlatformInstance),
		}
		return hub, cmp.Or(secret.err, plain.err)
	}
	events := openLineage{
		letters: letterCase(e.Case), datasetNamespaces: plain.each(e.DatasetNamespace),
		jobNamespace: cmp.Or(plain.text(e.Namespace), os.Getenv("OPENLINEAGE_NAMESPACE"), "assay"),
	}
	if e.OpenLineage != "" {
		events.endpoint = secret.endpoint(e.OpenLineage, e.Token, "api/v1/lineage")
	} else if folder := plain.text(e.File); folder != "" && plain.err == nil {
		events.folder = cfg.Path(config.ExpandHome(folder))
	} else {
		return events, cmp.Or(plain.err, errors.New("its folder is empty"))
	}
	return events, cmp.Or(secret.err, plain.err)
}
