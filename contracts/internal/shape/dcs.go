package shape

import (
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
)

// dcsVersion stands for the version of a document that is not ODCS.
const dcsVersion = -1

// DCS validates a contract in the Data Contract Specification, where any mapping
// may have further keys.
func DCS(report *Report, root *doc.Node) {
	newValidator(report, dcs, dcsVersion).value("a contract", root, "Contract")
}

const dcsField = ` description title required*:bool primary*:bool primaryKey*:bool references* unique*:bool
	type*:number|decimal|numeric|int|integer|long|bigint|float|double|string|text|varchar|boolean|timestamp|` +
	`timestamp_tz|timestamp_ntz|date|time|array|map|object|record|struct|bytes|variant|json|null
	fields*:{}Field items*:Field keys*:Field values*:Field enum*:[]scalar minLength*:count maxLength*:count
	format* precision*:count scale*:count pattern* minimum*:scalar maximum*:scalar exclusiveMinimum*:scalar
	exclusiveMaximum*:scalar example:any examples:[]any pii:bool classification tags:[]text links:{}text $ref*
	quality*:[]Rule lineage:any config:{}any deprecated:bool name domain `

var dcs = map[string]mapping{
	"Contract": {noun: "a contract", keys: keys(`dataContractSpecification!:0.9.0|0.9.1|0.9.2|0.9.3|1.1.0|1.2.0|1.2.1
		id! info!:Info servers:{}Server terms:{}any models*:{}Model definitions:{}Field servicelevels*:Levels
		links:{}text tags:[]text quality*:any schema*:any examples:any assay*:any`)},
	"Info":   {noun: "info", keys: keys(`title! version! status description owner contact:{}any`)},
	"Server": {noun: "a server", keys: keys(`type! description environment`)},
	"Model": {noun: "a model", keys: keys(`description type:table|view|object title fields*:{}Field primaryKey*:[]text
		quality*:[]Rule examples:[]any additionalFields*:bool config:{}any $ref* deprecated:bool assay*:any`)},
	"Field": {noun: "a field", isElement: true, refine: refineField, keys: keys(dcsField)},
	"Rule": {noun: "this quality rule", refine: refineDCSRule,
		keys: keys(`type:text|library|sql|custom description dialect unit* id name severity dimension tags:[]text schedule`)},
	"Levels": {noun: "servicelevels", keys: keys(`availability:Availability retention:Retention latency:Latency
		freshness:Freshness frequency:Frequency support:{}any backup:{}any`)},
	"Availability": {noun: "availability", keys: keys(`description percentage*`)},
	"Retention":    {noun: "retention", keys: keys(`description period* unlimited*:bool timestampField*`)},
	"Latency":      {noun: "latency", keys: keys(`description threshold* sourceTimestampField* processedTimestampField*`)},
	"Freshness":    {noun: "freshness", keys: keys(`description threshold* timestampField*`)},
	"Frequency":    {noun: "frequency", keys: keys(`description type:batch|micro-batching|streaming|manual interval cron`)},
}

var (
	dcsOperators = keys(`mustBeGreaterThanOrEqualTo*:number mustBeLessThanOrEqualTo*:number`)
	dcsLibrary   = keys(`metric* rule* arguments*:{}any validValues*:[]scalar`)
	dcsCustom    = keys(`engine!* implementation*:any specification*:any`)
)

func refineField(v *validator, n *doc.Node) []key {
	v.distinct("enum", n.Get("enum"))
	return nil
}

func refineDCSRule(v *validator, n *doc.Node) []key {
	switch kind := check.TypeOf(n); kind {
	case "custom":
		return dcsCustom
	case "library":
		v.operators(n, false)
		return slices.Concat(dcsLibrary, dcsOperators, ruleKeys[kind])
	case "sql":
		v.operators(n, false)
		return slices.Concat(dcsOperators, ruleKeys[kind])
	}
	return typeKeys
}

// ServerKeys lists the keys that ODCS has for a type of server, if it knows the type.
func ServerKeys(kind string) (names []string, known bool) {
	own, known := servers[strings.ToLower(kind)]
	for _, k := range own {
		names = append(names, k.name)
	}
	return names, known
}
