package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/runner"
	"github.com/assay/assay/store"
)

// stalledAfter is well beyond the longest pause between two looks at the contracts' files.
const stalledAfter = 2 * time.Minute

// monitoring serves /healthz and /metrics. Health is the scheduler's own: restarting
// it fixes neither bad data nor a store that is down.
func monitoring(stats func() runner.ScheduleStats, statuses statusCollector) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", metricsOf(scheduleCollector(stats), statuses))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if stalled := time.Since(stats().LastPoll); stalled > stalledAfter {
			http.Error(w, fmt.Sprintf("stalled for %v", stalled.Round(time.Second)), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return mux
}

func metricsOf(own ...prometheus.Collector) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(append(own, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))...)
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

const counter, gauge = prometheus.CounterValue, prometheus.GaugeValue

// adder gives a function that sends a metric with the first so many of those labels.
func adder(metrics chan<- prometheus.Metric, names ...string) func(kind prometheus.ValueType, name, help string, value float64, labels ...string) {
	return func(kind prometheus.ValueType, name, help string, value float64, labels ...string) {
		description := prometheus.NewDesc("assay_"+name, help, names[:len(labels)], nil)
		if metric, err := prometheus.NewConstMetric(description, kind, value, labels...); err == nil {
			metrics <- metric
		}
	}
}

// statusWait is within Prometheus's default time-out, so that a store which is down hides no other metric.
const statusWait = 5 * time.Second

type statusCollector func(context.Context) ([]store.ContractStatus, error)

func (statusCollector) Describe(chan<- *prometheus.Desc) {}

func (read statusCollector) Collect(metrics chan<- prometheus.Metric) {
	add, oneIf := adder(metrics, "contract", "server", "state"), map[bool]float64{true: 1}
	ctx, cancel := context.WithTimeout(context.Background(), statusWait)
	defer cancel()
	statuses, err := read(ctx)
	add(gauge, "status_readable", "1 if the results store gave the contracts' states.", oneIf[err == nil])
	for _, c := range statuses {
		for _, state := range store.States() {
			add(gauge, "contract_state", "1 for the state that assay status shows, and 0 for the others.", oneIf[c.State == state], c.ContractID, c.Server, string(state))
		}
		add(gauge, "open_incidents", "Open incidents, as assay status counts them.", float64(c.OpenIncidents), c.ContractID, c.Server)
	}
}

// outboxCollector says how many runs the states leave out.
type outboxCollector func() int

func (outboxCollector) Describe(chan<- *prometheus.Desc) {}

func (pending outboxCollector) Collect(metrics chan<- prometheus.Metric) {
	adder(metrics)(gauge, "outbox_depth", "Runs that wait for the results store.", float64(pending()))
}

type scheduleCollector func() runner.ScheduleStats

// Describe names no metric beforehand, since the contracts come and go.
func (scheduleCollector) Describe(chan<- *prometheus.Desc) {}

func (read scheduleCollector) Collect(metrics chan<- prometheus.Metric) {
	add := adder(metrics, "contract", "server", "status")
	seconds := func(t time.Time) float64 { return float64(max(t.UnixMilli(), 0)) / 1000 }
	stats := read()
	add(gauge, "contracts", "Contracts that are loaded.", float64(stats.Loaded))
	add(gauge, "bad_contract_files", "Files whose present text is not what runs.", float64(stats.BadFiles))
	outboxCollector(func() int { return stats.PendingRuns }).Collect(metrics)
	add(gauge, "alert_queue_depth", "Alerts that wait to be delivered.", float64(stats.PendingAlerts))
	add(gauge, "publish_queue_depth", "Runs that wait to be published, counted once for each catalog.", float64(stats.PendingReports))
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
