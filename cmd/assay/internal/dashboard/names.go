package dashboard

import (
	"cmp"
	"crypto/sha256"

	"github.com/assay/assay/store"
)

// names remembers the name in each contract's text, so that a server reads a text only once.
type names map[[sha256.Size]byte]string

func (n names) of(id, path, text string) string {
	key := sha256.Sum256([]byte(text))
	if _, known := n[key]; !known {
		n[key] = parse(id, path, text).Name
	}
	return cmp.Or(n[key], id)
}

// reference is another contract. Its Link is empty if the store has no state for it.
type reference struct{ Name, Link string }

// referTo prefers the contract's page for the same server.
func (s *site) referTo(id, server string) reference {
	var found *store.ContractStatus
	for _, status := range s.statuses {
		if status.ContractID == id && (found == nil || status.Server == server) {
			found = status
		}
	}
	if found == nil {
		return reference{Name: id}
	}
	return reference{s.names.of(id, found.ContractPath, found.ContractText), s.link(address{contract: id, server: found.Server})}
}
