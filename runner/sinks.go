package runner

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/assay/assay/internal/driver"
	"github.com/assay/assay/internal/vars"
	"github.com/assay/assay/runner/internal/alert"
	"github.com/assay/assay/runner/internal/publish"
)

// sink receives each run that was recorded.
type sink interface {
	// enqueue is durable. A run whose id it has had is not sent.
	enqueue(context.Context, entry) error
	// Start delivers until stop, which goes on retrying for a time.
	Start(ctx context.Context, unattended bool) (stop func(patience time.Duration))
}

type alertSink struct{ *alert.Notifier }

func (s alertSink) enqueue(ctx context.Context, e entry) error {
	return s.Enqueue(ctx, e.contract, e.run)
}

type catalogSink struct{ *publish.Publisher }

func (s catalogSink) enqueue(_ context.Context, e entry) error {
	if e.report == nil {
		return nil
	}
	return s.Enqueue(e.report)
}

// subjectOf says where a request's objects are. It connects to nothing, and so can in an outage too.
func (r *Runner) subjectOf(request Request) publish.Subject {
	variables := vars.New(os.LookupEnv, r.config.Variables)
	subject := publish.Subject{Contract: request.Contract, Datasets: map[string]driver.Dataset{}, Variables: variables}
	t, err := r.target(request.Contract, request.Options, variables)
	// A warehouse may lack only its login. A file is unusable only if its place is not known.
	if err != nil || t.unusable != nil && t.traits.InProcess {
		return subject
	}
	for _, object := range request.Contract.Objects {
		table, err := variables.Expand(cmp.Or(object.PhysicalName, object.Name))
		if d := t.dataset(table); err == nil && d.Name != "" && !vars.Has(d.Namespace+d.Name) {
			subject.Datasets[object.Name] = d
		}
	}
	return subject
}
