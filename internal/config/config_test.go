package config

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func init() { AllowChannel("webhook", false) }

func TestShortFormsAndEncodings(t *testing.T) {
	const text = "contracts: dir\nschedule: '@daily'\nvariables: []\nsmtp: {port: 25}\nlimits: {threads: '2'}\n" +
		"notify:\n  webhook: ${URL}\n  tag: 010\n  headers: {X-N: 1}\nconnections: {w: {type: bigquery, retries: 0}}\n"
	want := Config{
		Contracts: []string{"dir"}, Schedule: Schedule{Cron: "@daily"}, Variables: []string{}, SMTP: SMTP{Port: "25"}, Limits: Limits{Threads: 2},
		Notify:      []Route{{Place: "assay.yaml:7:3", Channel: map[string]Words{"webhook": {"${URL}"}}, Tag: Words{"010"}, Headers: map[string]string{"X-N": "1"}}},
		Connections: map[string]Connection{"w": {Type: "bigquery", Retries: new(0)}},
	}
	utf16 := "\xff\xfe" + strings.Join(strings.Split(text, ""), "\x00") + "\x00"
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), utf16, text + "---\n"} {
		var got Config
		err := decode(FileName, []byte(saved), &got)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: error %v, -want +got:\n%s", saved, err, diff)
		}
	}
}

func TestProblemsNameThePlaceAndTheKey(t *testing.T) {
	for text, want := range map[string]string{
		"notify:\n  - webhok: s3cret":                `assay.yaml:2:5: notify has no key "webhok"; did you mean "webhook"?`,
		"limits: {max_bytes: 1GB}":                   `assay.yaml:1:10: limits has no key "max_bytes"; did you mean "maxBytes"?`,
		"connections: {w: {pasword: s3cret}}":        `assay.yaml:1:19: connections.w has no key "pasword"; did you mean "password"?`,
		"limits: {memory: lots}":                     "assay.yaml:1:18: limits.memory must be a size",
		"limits: {memory: 200}":                      "assay.yaml:1:18: limits.memory must be a size",
		"limits: {memory: -1GB}":                     "assay.yaml:1:18: limits.memory must be a size",
		"alerts: []":                                 `assay.yaml:1:1: the file has no key "alerts"; its keys are contracts, results,`,
		"notify: [{webhook: [a, b]}]":                "notify.webhook must be a single value",
		"notify: [s3cret]":                           "assay.yaml:1:10: notify must hold settings",
		"schedule: {retries: s3cret, perServer: -1}": "assay.yaml:1:21: schedule.retries must be a whole number, 0 or more\nassay.yaml:1:40: schedule.perServer",
		"results: [a, b]":                            "assay.yaml:1:10: results must be a single value",
		"contracts:\n  -\n":                          "contracts has an empty item",
		"results: a\nresults: b":                     `assay.yaml:2:1: the key "results" is already set on line 1`,
		"results: a\n---\nnotify: []":                "assay.yaml:3:1: a second document",
		"notify:\n\t- webhook: x":                    "assay.yaml:2:1: not valid YAML: this line is indented with a tab",
		"notify: [{webhook: ${URL}}]":                "put ${VAR} in quotes",
	} {
		if err := decode(FileName, []byte(text), &Config{}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
