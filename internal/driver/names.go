package driver

import (
	"errors"
	"fmt"
	"net"
	"net/url"

	"github.com/assay/assay/internal/sqltree"
)

// ParseEndpoint reads an address that will receive credentials, which may
// travel unencrypted only within this machine.
func ParseEndpoint(endpoint string) (*url.URL, error) {
	address, err := url.Parse(endpoint)
	if err != nil || address.Hostname() == "" || address.User != nil {
		return nil, errors.New("the endpoint must be an address such as https://host or https://host:port")
	}
	local := address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback()
	if address.Scheme == "https" || address.Scheme == "http" && local {
		return address, nil
	}
	return nil, fmt.Errorf("the endpoint %s must use https, because credentials are sent to it", address.Host)
}

// Choose finds the stored name that a person's name for a table means. It is empty if there is none.
func Choose(name string, stored []string) (string, error) {
	i, ambiguous := sqltree.Resolve(name, len(stored), func(i int) string { return stored[i] })
	switch {
	case ambiguous:
		return "", Errorf(Refused, "several tables differ from %s only in letter case; write its exact name", name)
	case i < 0:
		return "", nil
	}
	return stored[i], nil
}
