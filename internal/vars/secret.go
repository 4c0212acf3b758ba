package vars

import "regexp"

var secretKey = regexp.MustCompile(`(?i)passw|pwd|secret|token|credential|key$|connection|dsn|url$`)

// MayBeSecret reports whether a contract's key has a name whose value must not be shown, as in a diff or on a page.
func MayBeSecret(key string) bool { return secretKey.MatchString(key) }
