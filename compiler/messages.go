package compiler

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// float is the nearest float64, or nil if there is no number or it is too large.
func float(n *big.Rat) *float64 {
	if n == nil {
		return nil
	}
	f, _ := n.Float64()
	if math.IsInf(f, 0) {
		return nil
	}
	return &f
}

// figure spells a number for a sentence: whole numbers in full, others to about six digits.
func figure(n *big.Rat) string {
	if n.IsInt() {
		return humanize.BigComma(new(big.Int).Set(n.Num()))
	}
	f, _ := n.Float64()
	if cents := math.Round(f*100) / 100; math.Abs(f) >= 1000 && cents != math.Trunc(cents) {
		return humanize.Commaf(cents)
	} else if math.Abs(f) >= 1000 {
		return humanize.Commaf(f) // 1,000.001 must not read as 1,000.
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(f, 'g', 6, 64), 64)
	if rounded == math.Trunc(rounded) {
		rounded = f // 99.9999999 must not read as 100.
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func isOne(n *big.Rat) bool { return n.Cmp(big.NewRat(1, 1)) == 0 }

// counted is "1 row" or "2 rows".
func counted(n *big.Rat, noun string) string {
	if isOne(n) {
		return "1 " + noun
	}
	return figure(n) + " " + noun + "s"
}

// agree makes a plural verb phrase, such as "have no id", agree with its count.
func agree(n *big.Rat, phrase string) string {
	if !isOne(n) {
		return phrase
	}
	verb, rest, _ := strings.Cut(phrase, " ")
	switch verb {
	case "have":
		return "has " + rest
	case "are":
		return "is " + rest
	}
	return verb + "s " + rest
}

// listing names the first few of a list.
func listing(names []string) string {
	const most = 10
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// seconds is the time from one moment to another, which may exceed a time.Duration.
func seconds(from, to time.Time) *big.Rat {
	elapsed := big.NewRat(to.Unix()-from.Unix(), 1)
	return elapsed.Add(elapsed, big.NewRat(int64(to.Nanosecond()-from.Nanosecond()), int64(time.Second)))
}

// duration spells a number of seconds in its two largest units, "5 d 3 h", or in as many
// more as it takes to tell it from the limit, which may be nil.
func duration(n, limit *big.Rat) string {
	total, _ := n.Float64()
	if total < 60 {
		return figure(n) + " s"
	}
	var bound float64
	if limit != nil {
		bound, _ = limit.Float64()
	}
	var parts []string
	var spelt float64
	units := 0
	for i, size := range []float64{86400, 3600, 60, 1} {
		if units >= 2 && (spelt > bound) == (total > bound) {
			break
		}
		amount := math.Floor((total - spelt) / size)
		if size == 1 && spelt+amount <= bound && total > bound {
			amount = math.Round((total-spelt)*1e6) / 1e6
		}
		if spelt += amount * size; spelt > 0 {
			units++
		}
		if amount > 0 {
			parts = append(parts, humanize.Commaf(amount)+" "+[]string{"d", "h", "min", "s"}[i])
		}
	}
	return strings.Join(parts, " ")
}
