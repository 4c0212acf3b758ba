package dashboard

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"
)

// address names a contract's page or, with a check, that check's.
type address struct{ contract, server, check, window string }

// id is the page's fragment in a report, and stays the same from one report to the next.
func (a address) id() string {
	sum := sha256.Sum256([]byte(strings.Join([]string{a.contract, a.server, a.check, a.window}, "\x00")))
	return fmt.Sprintf("p%x", sum[:8])
}

// link is relative, so that the pages work behind a proxy under any path.
func (s *site) link(a address) string {
	if s.oneFile {
		return "#" + a.id()
	}
	query := url.Values{"contract": {a.contract}, "server": {a.server}}
	if a.check != "" {
		query.Set("check", a.check)
	}
	if a.window != "" {
		query.Set("window", a.window)
	}
	return "?" + query.Encode()
}

func (s *site) home() string {
	if s.oneFile {
		return "#overview"
	}
	return "./"
}
