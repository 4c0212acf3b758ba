package delivery

import (
	"crypto/sha256"
	"fmt"
)

// Digest makes an id of 32 hex digits. It must not change: state files and receivers keep such ids.
func Digest(parts ...string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}
