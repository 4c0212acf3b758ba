package dashboard

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/vars"
)

// named is a piece of the contract's text under a heading.
type named struct{ Name, Text string }

// detail is the value of a key that affects no check. Pages ask for keys by name, since a custom one may hold a secret.
func detail(c *contracts.Contract, key string) string {
	i := slices.IndexFunc(c.Details, func(d contracts.Detail) bool { return d.Key == key })
	if i < 0 {
		return ""
	}
	return c.Details[i].Value
}

// conditions are what the contract says of how its data may be used.
func conditions(c *contracts.Contract) []named {
	all := []named{{"Usage", detail(c, "usage")}, {"Limitations", detail(c, "limitations")}}
	return slices.DeleteFunc(all, func(n named) bool { return n.Text == "" })
}

// channel is where to ask for help. Its Link is empty unless the address is safe to follow.
type channel struct{ Name, Link, Description string }

// login is the part of an address that may hold a password.
var login = regexp.MustCompile(`://[^/\s]*@`)

func channels(c *contracts.Contract) (all []channel) {
	for _, support := range c.Support {
		if invitation := detail(c, "support."+support+".invitationUrl"); invitation != "" {
			support += " " + invitation
		}
		support = login.ReplaceAllString(support, "://")
		at := strings.LastIndexByte(support, ' ') + 1
		name, address := strings.TrimSpace(support[:at]), support[at:]
		if parsed, err := url.Parse(address); err != nil || !slices.Contains([]string{"https", "http", "mailto"}, parsed.Scheme) || vars.Has(address) {
			name, address = support, ""
		}
		all = append(all, channel{name, address, detail(c, "support."+name+".description")})
	}
	return all
}

// described lists the properties that have a description, nested ones too.
func described(properties []*contracts.Property) (all []named) {
	for _, p := range properties {
		if p.Description != "" {
			all = append(all, named{p.Path(), p.Description})
		}
		all = append(all, described(p.Properties)...)
	}
	return all
}

// exceptions lists the contract's own and its objects', each once.
func exceptions(c *contracts.Contract) []contracts.Exception {
	all := slices.Clone(c.Settings.Exceptions)
	for _, object := range c.Objects {
		for _, e := range object.Settings.Exceptions {
			if !slices.Contains(all, e) {
				all = append(all, e)
			}
		}
	}
	return all
}
