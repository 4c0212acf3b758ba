package delivery

import "testing"

func TestDigestGivesTheIDsThatAreAlreadyStored(t *testing.T) {
	// The first half of the SHA-256 of ["orders" "prod"].
	if got, want := Digest("orders", "prod"), "08e7e7272ad54c9e1a9a2a4372f9de77"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
