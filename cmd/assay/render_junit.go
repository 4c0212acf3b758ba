package main

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/figure"
	"github.com/assay/assay/compiler"
	"github.com/assay/assay/internal/history"
	"github.com/assay/assay/store"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Time      string      `xml:"time,attr"`
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	File      string        `xml:"file,attr"`
	Line      string        `xml:"line,attr"`
	Failure   *junitOutcome `xml:"failure"`
	Error     *junitOutcome `xml:"error"`
	Skipped   *junitOutcome `xml:"skipped"`
	Output    string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// renderJUnit reports as failures exactly the results that make the exit code 1.
func renderJUnit(runs []store.Run, sampled samples, everySegment bool, failOn string) []byte {
	all := junitSuites{Name: "assay"}
	for _, run := range runs {
		suite := junitSuite{
			Name: run.ContractID, Time: fmt.Sprintf("%.3f", float64(run.DurationMS)/1000),
			Timestamp: run.StartedAt.Format("2006-01-02T15:04:05"),
		}
		for _, r := range junitResults(run.Results, everySegment) {
			c := junitCaseOf(run, r, sampled.lines(run, r), failOn)
			suite.Cases = append(suite.Cases, c)
			suite.count(c)
			all.count(c)
		}
		all.Suites = append(all.Suites, suite)
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		panic(err) // These types always encode.
	}
	return []byte(xml.Header + string(text) + "\n")
}

// junitResults lets one result of each status stand for the segments of a check that are not named.
func junitResults(results []compiler.Result, everySegment bool) (folded []compiler.Result) {
	for _, check := range byCheck(results, everySegment) {
		folded = append(folded, check.named...)
		counts := countStatuses(check.counted)
		for _, status := range history.WorstFirst[compiler.Status]() {
			if n := counts[status]; n > 0 {
				afterOthers := slices.ContainsFunc(check.named, func(r compiler.Result) bool { return r.Segment != nil && r.Status == status })
				folded = append(folded, compiler.Result{
					CheckID: check.id + " (other segments that " + figure.Verb(status, 2) + ")", Status: status, Source: check.counted[0].Source,
					Message: figure.Segments(map[compiler.Status]int{status: n}, max(n, check.segments), afterOthers),
				})
			}
		}
	}
	return folded
}

func junitCaseOf(run store.Run, r compiler.Result, samples []string, failOn string) junitCase {
	colon := strings.LastIndexByte(r.Source, ':')
	c := junitCase{Name: r.CheckID, ClassName: run.ContractID, File: r.Source[:colon], Line: r.Source[colon+1:]}
	outcome := &junitOutcome{Message: r.Message, Text: r.Source}
	if r.Value != nil {
		outcome.Text = fmt.Sprintf("value %s, expected %s\n%s", valueAndUnit(r), expectation(r), r.Source)
	}
	outcome.Text = strings.Join(append([]string{outcome.Text}, samples...), "\n")
	switch {
	case r.Status == compiler.Error:
		c.Error = outcome
	case r.Status == compiler.Fail, r.Status == compiler.Warn && failOn != "fail", r.Status == compiler.Skipped && failOn == "skipped":
		c.Failure = outcome
	case r.Status == compiler.Skipped:
		c.Skipped = outcome
	case r.Status == compiler.Warn:
		c.Output = "warning: " + r.Message + "\n" + outcome.Text
	}
	return c
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	case c.Skipped != nil:
		n.Skipped++
	}
}
