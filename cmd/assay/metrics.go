package main

import (
	"fmt"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/runner"
)

// stalledAfter is well beyond the longest pause between two looks at the contracts' files.
const stalledAfter = 2 * time.Minute

// monitoring serves /healthz and /metrics. Health is the scheduler's own: restarting
// it fixes neither bad data nor a store that is down.
func monitoring(stats func() runner.ScheduleStats) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(scheduleCollector(stats), collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if stalled := time.Since(stats().LastPoll); stalled > stalledAfter {
			http.Error(w, fmt.Sprintf("stalled for %v", stalled.Round(time.Second)), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return mux
}

type scheduleCollector func() runner.ScheduleStats

// Describe names no metric beforehand, since the contracts come and go.
func (scheduleCollector) Describe(chan<- *prometheus.Desc) {}

func (read scheduleCollector) Collect(metrics chan<- prometheus.Metric) {
	const counter, gauge = prometheus.CounterValue, prometheus.GaugeValue
	add := func(kind prometheus.ValueType, name, help string, value float64, labels ...string) {
		description := prometheus.NewDesc("assay_"+name, help, []string{"contract", "server", "status"}[:len(labels)], nil)
		if metric, err := prometheus.NewConstMetric(description, kind, value, labels...); err == nil {
			metrics <- metric
		}
	}
	seconds := func(t time.Time) float64 { return float64(max(t.UnixMilli(), 0)) / 1000 }
	stats := read()
	add(gauge, "contracts", "Contracts that are loaded.", float64(stats.Loaded))
	add(gauge, "bad_contract_files", "Files whose present text is not what runs.", float64(stats.BadFiles))
	add(gauge, "outbox_depth", "Runs that wait for the results store.", float64(stats.PendingRuns))
	add(gauge, "alert_queue_depth", "Alerts that wait to be delivered.", float64(stats.PendingAlerts))
	for _, c := range stats.Contracts {
		id := []string{c.ContractID, c.Server}
		for status, runs := range c.Runs {
			add(counter, "runs_total", "Runs, by their status.", float64(runs), c.ContractID, c.Server, string(status))
		}
		add(counter, "run_failures_total", "Runs in which a check failed or errored.", float64(c.Runs[compiler.Fail]+c.Runs[compiler.Error]), id...)
		add(counter, "missed_slots_total", "Slots that were recorded as missed.", float64(c.MissedSlots), id...)
		add(gauge, "last_success_timestamp_seconds", "When a run last ended without an error, whatever its verdicts; 0 if none has.", seconds(c.LastSuccess), id...)
		if !c.LastRun.IsZero() {
			add(gauge, "last_run_timestamp_seconds", "When a run last ended.", seconds(c.LastRun), id...)
			add(gauge, "last_run_duration_seconds", "How long the last run took.", c.LastDuration.Seconds(), id...)
		}
	}
}
