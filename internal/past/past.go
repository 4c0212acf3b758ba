// Package past holds a type under the name that the released API has for it.
package past

import "github.com/assay/assay/internal/history"

// History is history.History, as runner.Options takes it.
type History history.History
