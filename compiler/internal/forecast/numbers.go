package forecast

import (
	"math"
	"strconv"
)

// median reorders the values.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	middle := len(values) / 2
	upper := nth(values, middle)
	if len(values)%2 == 1 {
		return upper
	}
	lower := values[0]
	for _, v := range values[1:middle] {
		if v > lower {
			lower = v
		}
	}
	return lower/2 + upper/2
}

// nth is the value that sorting would put at an index. It moves the smaller ones before it.
// Sorting instead would take most of a replay's time.
func nth(values []float64, index int) float64 {
	for first, last := 0, len(values)-1; first < last; {
		pivot, i, j := values[index], first, last
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if j < index {
			first = i
		}
		if i > index {
			last = j
		}
	}
	return values[index]
}

// medianOf is the median of a measure of some items.
func medianOf[T any](items []T, measure func(T) float64) float64 {
	values := make([]float64, 0, maxDays)
	for _, item := range items {
		values = append(values, measure(item))
	}
	return median(values)
}

// keepLast appends an item, and drops the oldest beyond a limit.
func keepLast[T any](items []T, item T, limit int) []T {
	if len(items) >= limit {
		items = items[len(items)-limit+1:]
	}
	return append(items, item)
}

func isWhole(v float64) bool { return v == math.Trunc(v) }

// roundOutward rounds to four digits in a direction, since more would only look precise.
func roundOutward(value, direction float64) float64 {
	finite := func(v float64) float64 { return max(-math.MaxFloat64, min(v, math.MaxFloat64)) }
	if math.IsNaN(value) {
		return direction * math.MaxFloat64
	}
	if value = finite(value); isWhole(value) && math.Abs(value) < 1e4 {
		return value
	}
	digits := strconv.AppendFloat(make([]byte, 0, 24), value+direction*math.Abs(value)/2000, 'g', 4, 64)
	rounded, _ := strconv.ParseFloat(string(digits), 64)
	return finite(rounded)
}
