package schedule

import (
	"fmt"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/assay/assay/compiler"
	"github.com/assay/assay/store"
)

type metrics struct {
	registry                       *prometheus.Registry
	runs, failures, missed         *prometheus.CounterVec
	lastRun, lastSuccess, duration *prometheus.GaugeVec
	contracts, badFiles            prometheus.Gauge
}

func newMetrics(s *Scheduler) *metrics {
	m := &metrics{registry: prometheus.NewRegistry()}
	named := func(name, help string) prometheus.GaugeOpts {
		return prometheus.GaugeOpts{Namespace: "assay", Name: name, Help: help}
	}
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts(named(name, help)), append([]string{"contract", "server"}, labels...))
	}
	gauge := func(name, help string) *prometheus.GaugeVec {
		return prometheus.NewGaugeVec(named(name, help), []string{"contract", "server"})
	}
	m.runs = counter("runs_total", "Runs, by their status.", "status")
	m.failures = counter("run_failures_total", "Runs in which a check failed or errored.")
	m.missed = counter("missed_slots_total", "Slots that were recorded as missed.")
	m.lastRun = gauge("last_run_timestamp_seconds", "When a run last ended.")
	m.lastSuccess = gauge("last_success_timestamp_seconds", "When a run last ended without an error, whatever its verdicts; 0 if none has.")
	m.duration = gauge("last_run_duration_seconds", "How long the last run took.")
	m.contracts = prometheus.NewGauge(named("contracts", "Contracts that are loaded."))
	m.badFiles = prometheus.NewGauge(named("bad_contract_files", "Files whose present text is not what runs."))
	m.registry.MustRegister(m.runs, m.failures, m.missed, m.lastRun, m.lastSuccess, m.duration, m.contracts, m.badFiles,
		prometheus.NewGaugeFunc(named("outbox_depth", "Runs that wait for the results store."), func() float64 { return float64(s.Pipeline.PendingRuns()) }),
		prometheus.NewGaugeFunc(named("alert_queue_depth", "Alerts that wait to be delivered."), func() float64 { return float64(s.Pipeline.PendingAlerts()) }),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

func (k jobKey) labels() prometheus.Labels {
	return prometheus.Labels{"contract": k.contractID, "server": k.server}
}

// track shows a contract before its first run, so that a rule on its age can fire.
func (m *metrics) track(key jobKey, succeeded time.Time) {
	m.failures.With(key.labels())
	m.missed.With(key.labels())
	m.lastSuccess.With(key.labels()).Set(float64(max(succeeded.Unix(), 0)))
}

func (m *metrics) count(key jobKey, run store.Run, missed int64) {
	labels := key.labels()
	m.runs.WithLabelValues(key.contractID, key.server, string(run.Status)).Inc()
	m.missed.With(labels).Add(float64(missed))
	m.duration.With(labels).Set(float64(run.DurationMS) / 1000)
	m.lastRun.With(labels).SetToCurrentTime()
	if run.Status != compiler.Error {
		m.lastSuccess.With(labels).SetToCurrentTime()
	}
	if run.Status == compiler.Error || run.Status == compiler.Fail {
		m.failures.With(labels).Inc()
	}
}

func (m *metrics) forget(key jobKey) {
	for _, family := range []*prometheus.MetricVec{
		m.runs.MetricVec, m.failures.MetricVec, m.missed.MetricVec, m.lastRun.MetricVec, m.lastSuccess.MetricVec, m.duration.MetricVec,
	} {
		family.DeletePartialMatch(key.labels())
	}
}

// Handler serves /healthz and /metrics. Health is the scheduler's own: restarting
// it fixes neither bad data nor a store that is down.
func (s *Scheduler) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if stalled := time.Since(time.Unix(s.heartbeat.Load(), 0)); stalled > 120*s.Poll {
			http.Error(w, fmt.Sprintf("stalled for %v", stalled.Round(time.Second)), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	return mux
}
