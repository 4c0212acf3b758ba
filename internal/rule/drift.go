package rule

import "strings"

// Drift is how far the property's values in the window are from those of the Span before it, from 0 to 1.
type Drift struct{ Span string }

func (Drift) Traits() Traits {
	return Traits{Dimension: Consistency, NeedsProperty: true, Opaque: true}
}

func (r Drift) Describe() string { return "drift from the " + r.Span + " before" }

func (Drift) Key() string { return "drift" }

func (r Drift) Read(o Options) Rule { return Drift{Span: strings.TrimSpace(o.NeedText(r.Key()))} }
