package compiler

import (
	"math/big"
	"testing"
)

func TestMessagesShowTheBreach(t *testing.T) {
	number := func(text string) *big.Rat { n, _ := new(big.Rat).SetString(text); return n }
	for value, want := range map[string]string{"125000.37": "125,000.37", "125000.004": "125,000.004", "1999.999": "1,999.999", "1234.567": "1,234.57"} {
		if got := figure(number(value)); got != want {
			t.Errorf("%s reads %q, want %q", value, got, want)
		}
	}
	for value, want := range map[string]string{
		"172800": "2 d", "172805": "2 d 5 s", "172800.25": "2 d 0.25 s", "174605": "2 d 30 min", "180005": "2 d 2 h", "172795": "1 d 23 h", "3725": "1 h 2 min",
	} {
		if got := duration(number(value), number("172800")); got != want {
			t.Errorf("%s s against 2 days reads %q, want %q", value, got, want)
		}
	}
}
