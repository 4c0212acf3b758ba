package shape

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
)

// LatestODCS is the newest minor version of ODCS 3 that is described here.
const LatestODCS = 2

// ODCS validates a contract that declares version 3.minor.
func ODCS(report *Report, root *doc.Node, minor int) {
	newValidator(report, odcs, minor).value("a contract", root, "Contract")
}

// SchemaErrors counts what the JSON Schema of ODCS 3.minor would refuse in one of its mappings, such as a Rule.
func SchemaErrors(n *doc.Node, mapping string, minor int) int {
	var report Report
	// A copy, since validating respells keys.
	newValidator(&report, odcs, minor).value(mapping, n.Moved(func(at doc.Place) doc.Place { return at }), mapping)
	return report.schemaErrors
}

// LogicalTypes are those of the latest version.
var LogicalTypes = []string{"string", "integer", "number", "boolean", "date", "timestamp", "time", "object", "array", "map", "vector"}

const (
	custom      = ` customProperties:[]Custom `
	annotations = custom + ` tags:[]text authoritativeDefinitions:[]Link `
	element     = annotations + ` id@1:id physicalName* description businessName synonyms@2:[]Synonym
		deprecated@2:bool quality*:[]Rule `
	property = element + ` physicalType* primaryKey*:bool primaryKeyPosition:int required*:bool unique*:bool
		logicalType*:string|date|timestamp@1|time@1|number|integer|object|array|boolean|map@2|vector@2
		logicalTypeOptions*:{}any partitioned:bool partitionKeyPosition:int classification encryptedName
		transformSourceObjects:[]text transformLogic transformDescription examples:[]any
		criticalDataElement:bool relationships*@1:[]Reference enum*@2:[]EnumValue
		semanticType@2:column|measure|dimension properties*:[]Property items*:Part map*@2:Map `
	relationship = custom + ` id@2:id type:foreignKey| to!*:text/[]text `
	operators    = ` mustBe*:any mustNotBe*:any mustBeGreaterThan*:number mustBeGreaterOrEqualTo*:number
		mustBeLessThan*:number mustBeLessOrEqualTo*:number mustBeBetween*:[]number mustNotBeBetween*:[]number `
)

const filterAdvice = "as customProperties: [{property: assay, value: {where: …}}]"

var odcs = map[string]mapping{
	"Contract": {noun: "a contract", refine: refineContract, keys: keys(annotations + `apiVersion! kind!:DataContract|
		id! version! status name tenant domain dataProduct description:Description servers:[]Server
		schema*:[]Object support:[]Channel price:Price team:Team/[]Member roles:[]Role slaDefaultElement*
		slaProperties*:[]Level contractCreatedTs:instant context@2:text/Context`)},
	"Description": {noun: "a description", openBefore: alwaysOpen,
		keys: keys(custom + `purpose usage limitations authoritativeDefinitions:[]Link`)},
	"Server": {noun: "a server", openBefore: 1, refine: refineServer,
		followed: []string{"delimiter", "encoding", "quote", "nullValues"}, advice: "as a custom property",
		keys: keys(custom + `id@1:id server! description environment roles:[]Role type!:` + serverTypes())},
	"Object": {noun: "an object", isElement: true, keys: keys(element + `name! physicalType logicalType:object|
		dataGranularityDescription properties*:[]Property relationships*@1:[]Relationship context@2:text/Context`)},
	"Property":  {noun: "a property", isElement: true, refine: refineProperty, keys: keys(property + `name!`)},
	"Part":      {noun: "a property", isElement: true, refine: refineProperty, keys: keys(property + `name`)},
	"Map":       {noun: "a map", keys: keys(`key!*:Part value!*:Part`)},
	"EnumValue": {noun: "an enum value", keys: keys(annotations + `value!:scalar id:id label description`)},
	"Reference": {noun: "a property's relationship", refine: refineRelationship, followed: check.FilterKeys, advice: filterAdvice,
		keys: keys(relationship)},
	"Relationship": {noun: "a relationship", refine: refineRelationship, followed: check.FilterKeys, advice: filterAdvice,
		keys: keys(relationship + `from!*:text/[]text`)},
	"Rule": {noun: "this quality rule", openBefore: 1, refine: refineRule,
		followed: check.FilterKeys, advice: filterAdvice,
		keys: keys(annotations + `id@1:id name
		description type:text|library|sql|custom unit* severity businessImpact method schedule scheduler
		dimension:accuracy|completeness|conformity|consistency|coverage|timeliness|uniqueness`)},
	"Level": {noun: "a service level", openBefore: 1, followed: check.FilterKeys, advice: filterAdvice + " from 3.2 on",
		keys: keys(`id@1:id property! value!:scalar valueExt:scalar
		unit* element* driver description@1 scheduler@1 schedule@1 customProperties@2:[]Custom
		authoritativeDefinitions@2:[]Link`)},
	"Custom": {noun: "a custom property", openBefore: 1, keys: keys(`id@1:id property! value!:any description@1 vendor@2`)},
	"Link":   {noun: "an authoritative definition", openBefore: 1, keys: keys(`id@1:id url! type! description@1`)},
	"Channel": {noun: "a support channel", openBefore: 1, refine: refineChannel,
		keys: keys(`id@1:id channel! url description tool scope invitationUrl customProperties@1:[]Custom`)},
	"Price": {noun: "a price", openBefore: 1, keys: keys(`id@1:id priceAmount:number priceCurrency priceUnit`)},
	"Team":  {noun: "a team", keys: keys(annotations + `id:id name description members:[]Member`)},
	"Member": {noun: "a team member", openBefore: 1, refine: refineMember,
		keys: keys(annotations + `id@1:id username name description role dateIn:date dateOut:date replacedByUsername`)},
	"Role": {noun: "a role", openBefore: 1,
		keys: keys(custom + `id@1:id role! description access firstLevelApprovers secondLevelApprovers`)},
	"Synonym":    {noun: "a synonym", keys: keys(custom + `id:id synonym! description locale source status`)},
	"Context":    {noun: "a context", keys: keys(`instructions verifiedStatements:[]Statement constraints:[]Constraint`)},
	"Statement":  {noun: "a verified statement", keys: keys(annotations + `id question! answer`)},
	"Constraint": {noun: "a constraint", keys: keys(annotations + `id constraint!`)},
}

func refineContract(v *validator, n *doc.Node) []key {
	if team, ok := n.Entry("team"); ok && team.Value.Is(doc.Mapping) {
		v.since(team.Place, "a team with members", 1)
	}
	return requiredIf(v.minor < 2, "status")
}

func refineChannel(v *validator, n *doc.Node) []key {
	if !n.Has("url") {
		v.since(n.Place, "a support channel without a url", 1)
	}
	return nil
}

func refineMember(v *validator, _ *doc.Node) []key { return requiredIf(v.minor > 0, "username") }

func requiredIf(required bool, name string) []key { return []key{{name: name, required: required}} }

const (
	hosted    = ` host! port!:port `
	files     = ` format delimiter encoding@2 `
	anyServer = files + `account catalog database dataset endpointUrl host location path port:port project
		region regionName schema serviceName stagingDir warehouse stream`
)

// servers holds the keys of each type of server.
var servers = byName(map[string]string{
	"api":                `location!`,
	"athena":             `schema! stagingDir catalog regionName workgroup@2`,
	"azure":              files + `location! format!`,
	"bigquery":           `project! dataset!`,
	"databricks":         `host catalog! schema!`,
	"denodo":             hosted + `database`,
	"dremio":             hosted + `schema`,
	"duckdb":             `database! schema`,
	"db2":                hosted + `database! schema`,
	"glue":               `account! database! location format encoding@2`,
	"kafka":              `host! format encoding@2`,
	"kinesis":            `region format encoding@2`,
	"local":              `path! format! encoding@2`,
	"oracle":             hosted + `serviceName!`,
	"presto":             `host! catalog schema`,
	"pubsub":             `project!`,
	"redshift":           `host database! schema! region account`,
	"s3":                 files + `location! endpointUrl`,
	"sftp":               files + `location!`,
	"snowflake":          `host port:port account! database! schema! warehouse`,
	"sqlserver":          `host! port:port database! schema!`,
	"trino":              hosted + `catalog! schema!`,
	"custom " + types3_2: anyServer,

	"clickhouse mysql synapse":             hosted + `database!`,
	"cloudsql postgres postgresql vertica": hosted + `database! schema!`,
	"hive impala informix zen":             `host! port:port database!`,
})

const (
	types3_1 = "hive impala zen"
	types3_2 = "hana iceberg exasol teradata ingres vectorwise versant poet fastobjects btrieve"
)

// byName parses descriptions that several space-separated names may share.
func byName(descriptions map[string]string) map[string][]key {
	parsed := map[string][]key{}
	for names, description := range descriptions {
		shared := keys(description)
		for name := range strings.FieldsSeq(names) {
			parsed[name] = shared
		}
	}
	return parsed
}

func serverTypes() string {
	names := slices.Sorted(maps.Keys(servers))
	for i, name := range names {
		if slices.Contains(strings.Fields(types3_1), name) {
			names[i] += "@1"
		} else if slices.Contains(strings.Fields(types3_2), name) {
			names[i] += "@2"
		}
	}
	return strings.Join(names, "|")
}

func refineServer(_ *validator, n *doc.Node) []key {
	kind := n.Word("type")
	own, known := servers[kind]
	if known && !slices.Contains(strings.Fields(types3_2), kind) {
		return own
	}
	// Where the keys are not described, any will do.
	var written []key
	for _, entry := range n.Entries {
		if entry.Key != "type" {
			written = append(written, key{name: entry.Key, kind: "any"})
		}
	}
	return written
}

const (
	numberOptions = ` minimum*:number maximum*:number exclusiveMinimum*:any exclusiveMaximum*:any multipleOf*:positive `
	dateOptions   = ` minimum* maximum* exclusiveMinimum*:any exclusiveMaximum*:any format* `
)

// options holds the logicalTypeOptions of each logical type.
var options = byName(map[string]string{
	"string":         `minLength*:count maxLength*:count pattern* format*`,
	"integer":        numberOptions + `format*:i8|i16|i32|i64|i128|u8|u16|u32|u64|u128`,
	"number":         numberOptions + `format*:f32|f64`,
	"date":           dateOptions,
	"timestamp time": dateOptions + `timezone*:bool defaultTimezone*`,
	"object":         `minProperties*:count maxProperties*:count required*:[]text`,
	"array":          `minItems*:count maxItems*:count uniqueItems*:bool`,
	"vector":         `dimensions!*:count elementType distanceMetric normalized*:bool embeddingModel embeddingModelVersion`,
})

// anyOptions serves a property whose type has no options of its own.
var anyOptions = keys(`minLength*:count maxLength*:count pattern* format* minimum*:scalar maximum*:scalar
	exclusiveMinimum*:any exclusiveMaximum*:any multipleOf*:positive timezone*:bool defaultTimezone*
	minProperties*:count maxProperties*:count required*:[]text minItems*:count maxItems*:count
	uniqueItems*:bool dimensions*:count elementType distanceMetric normalized*:bool embeddingModel
	embeddingModelVersion`)

func isOption(name string) bool {
	return slices.ContainsFunc(anyOptions, func(k key) bool { return k.name == name })
}

// containers says which logical type may have each key.
var containers = [][2]string{{"properties", "object"}, {"items", "array"}, {"map", "map"}}

func refineProperty(v *validator, n *doc.Node) []key {
	logical := n.Word("logicalType")
	for _, container := range containers {
		entry, has := n.Entry(container[0])
		// The standard lets the parts of an array or a map list properties under any type.
		if has && logical != "" && logical != container[1] && (n.Has("name") || entry.Key != "properties") {
			v.Forbid(entry.Place, "%s goes with logicalType %s, not %s", entry.Key, container[1], logical)
		}
	}
	if enum := n.Get("enum"); enum.Is(doc.List) && len(enum.Items) == 0 {
		v.Forbid(enum.Place, "enum needs at least one value")
	}
	v.distinct("enum", n.Get("enum"))
	if given := n.Get("logicalTypeOptions"); given.Is(doc.Mapping) {
		v.options(given, logical)
	}
	if logical == "map" && !n.Has("map") {
		v.Forbid(n.Place, `a property of logicalType map needs the key "map"`)
	}
	if logical == "vector" && !n.Has("logicalTypeOptions") {
		v.Forbid(n.Place, "a vector needs dimensions under logicalTypeOptions")
	}
	return nil
}

// distinct forbids a list to repeat a value.
func (v *validator) distinct(name string, list *doc.Node) {
	if !list.Is(doc.List) {
		return
	}
	type value struct {
		text   string
		isText bool
	}
	seen := map[value]bool{}
	for _, item := range list.Items {
		item = cmp.Or(item.Get("value"), item)
		key := value{item.Text, item.Quoted || !looksTyped(item)}
		if seen[key] && item.Is(doc.Scalar) {
			v.Forbid(item.Place, "%s lists %q more than once", name, item.Text)
		}
		seen[key] = true
	}
}

func (v *validator) options(n *doc.Node, logical string) {
	own, typed := options[logical]
	if !typed {
		own = anyOptions
	}
	own = slices.Clone(own)
	for _, entry := range n.Entries {
		// Another type's option is still enforced, so it is not an unknown key.
		if isOption(entry.Key) && !slices.ContainsFunc(own, func(k key) bool { return k.name == entry.Key }) {
			v.Forbid(entry.Place, "%s is not an option of logicalType %s", entry.Key, logical)
			own = append(own, key{name: entry.Key, kind: "any"})
		}
		if logical == "" {
			v.schemaErrors++ // The schema tries every type's options on a property that has no type.
		}
		if entry.Key == "required" && entry.Value.Is(doc.List) && len(entry.Value.Items) == 0 {
			v.Forbid(entry.Place, "required needs at least one name")
		} else if entry.Key == "required" {
			v.distinct(entry.Key, entry.Value)
		}
		if entry.Key == "exclusiveMinimum" || entry.Key == "exclusiveMaximum" {
			v.exclusiveBound(entry, logical)
		}
	}
	v.mapping(n, mapping{noun: "logicalTypeOptions", keys: own})
}

// exclusiveBound is a flag in ODCS 3.0, and the bound itself from 3.1 on.
func (v *validator) exclusiveBound(entry doc.Entry, logical string) {
	if _, isFlag := entry.Value.Bool(); isFlag {
		if v.minor > 0 {
			v.Forbid(entry.Place, "from ODCS 3.1 on, %s is the bound itself, not true or false", entry.Key)
		}
		return
	}
	v.since(entry.Place, entry.Key+" as a value", 1)
	if logical == "integer" || logical == "number" {
		v.scalar(entry.Key, entry.Value, "number")
	} else {
		v.scalar(entry.Key, entry.Value, "scalar")
	}
}

var portableReference = regexp.MustCompile(`^[A-Za-z_]\w*\.[A-Za-z_]\w*$|^([\w./:-]+\.yaml#)?/?\w+/[\w-]+(/\w+/[\w-]+)*$`)

func refineRelationship(v *validator, n *doc.Node) []key {
	from, to := n.Get("from"), n.Get("to")
	if from != nil && to != nil && (from.Kind != to.Kind || len(from.Items) != len(to.Items)) {
		v.Forbid(n.Place, "from and to must both be one reference, or lists of the same length")
	}
	if to.Is(doc.List) && len(to.Items) == 0 {
		v.Forbid(to.Place, "to needs at least one reference")
	}
	for _, reference := range slices.Concat(from.Each(), to.Each()) {
		if reference.Is(doc.Scalar) && !strings.ContainsAny(reference.Text, "./") {
			v.Forbid(reference.Place, "write a reference as object.property or schema/<id>/properties/<id>")
		} else if !portableReference.MatchString(reference.Text) {
			v.schemaErrors++ // The standard's text allows more than its schema does.
		}
	}
	return nil
}

var (
	ruleKeys = byName(map[string]string{
		"library": operators + `metric*@1:` + strings.Join(check.Metrics, "|") + ` rule* arguments*@1:{}any`,
		"sql":     operators + `query!*`,
		"custom":  `engine!* implementation!*:text/{}any`,
	})
	validValuesKey = keys(`validValues*:[]scalar`)
	// typeKeys are what a rule with no type may have meant to write.
	typeKeys = keys(`metric* query* engine* implementation*`)
)

func refineRule(v *validator, n *doc.Node) []key {
	kind := check.TypeOf(n)
	switch kind {
	case "library":
		if !n.Has("metric", "rule") {
			v.Forbid(n.Place, `a library rule needs the key "metric"`)
		} else if !n.Has("metric") && v.minor > 0 {
			v.Forbid(n.Place, `from ODCS 3.1 on, a library rule names its "metric" in place of "rule"`)
		}
	case "sql", "custom":
		if !n.Has("type") {
			v.Forbid(n.Place, "this rule needs type: %s", kind)
		}
	default:
		return typeKeys
	}
	if kind != "custom" {
		v.operators(n, v.minor > 0)
	}
	if kind == "library" && !n.Has("metric") {
		return slices.Concat(ruleKeys[kind], validValuesKey)
	}
	return ruleKeys[kind]
}

func (v *validator) operators(n *doc.Node, needed bool) {
	var written []string
	for _, entry := range n.Entries {
		if !check.IsOperator(entry.Key) {
			continue
		}
		written = append(written, entry.Key)
		if strings.HasSuffix(entry.Key, "Between") && entry.Value.Is(doc.List) {
			if bounds := entry.Value.Items; len(bounds) != 2 || bounds[0].Text == bounds[1].Text && v.minor != dcsVersion {
				v.Forbid(entry.Place, "%s needs two different numbers", entry.Key)
			}
		}
	}
	if len(written) == 0 && needed {
		v.Forbid(n.Place, "this rule needs an operator, such as mustBe or mustBeLessThan")
	}
	if len(written) > 1 && v.minor != dcsVersion {
		v.warnOfSchema(n.Place, "all of %s must hold; the standard's JSON Schema allows one operator on a rule", strings.Join(written, ", "))
		v.schemaErrors += len(written) - 2
	}
}
