package catalogtest

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// These tables state the part of DataHub's GraphQL schema that Assay relies on:
// the types of each mutation's arguments and of each input's fields, and the enums' values.
var (
	members = map[string]map[string]string{
		"upsertCustomAssertion":  {"urn": "String", "input": "UpsertCustomAssertionInput!"},
		"reportAssertionResult":  {"urn": "String!", "result": "AssertionResultInput!"},
		"batchUpdateSoftDeleted": {"input": "BatchUpdateSoftDeletedInput!"},

		"UpsertCustomAssertionInput":  {"entityUrn": "String!", "type": "String!", "description": "String!", "fieldPath": "String", "platform": "PlatformInput!"},
		"PlatformInput":               {"name": "String"},
		"AssertionResultInput":        {"timestampMillis": "Long", "type": "AssertionResultType!", "properties": "[StringMapEntryInput!]", "error": "AssertionResultErrorInput"},
		"StringMapEntryInput":         {"key": "String!", "value": "String"},
		"AssertionResultErrorInput":   {"type": "AssertionResultErrorType!", "message": "String!"},
		"BatchUpdateSoftDeletedInput": {"urns": "[String!]!", "deleted": "Boolean!"},
	}
	enums = map[string][]string{
		"AssertionResultType":      {"INIT", "SUCCESS", "FAILURE", "ERROR"},
		"AssertionResultErrorType": {"SOURCE_CONNECTION_ERROR", "UNKNOWN_ERROR"},
	}
	selections = map[string]string{"upsertCustomAssertion": " { urn }"}
)

var (
	operation   = regexp.MustCompile(`(?s)^mutation \w+\((.*?)\) \{\n(.*)\n\}$`)
	declaration = regexp.MustCompile(`\$(\w+): ([\w!]+)`)
	field       = regexp.MustCompile(`^(\w+): (\w+)\((.*)\)(.*)$`)
	argument    = regexp.MustCompile(`(\w+): \$(\w+)`)
)

// call is one mutation of a request.
type call struct {
	alias, name string
	arguments   map[string]any
}

// parse reads the layout that Assay writes, and holds it to the tables.
func parse(query string, variables map[string]any) (calls []call, err error) {
	parts := operation.FindStringSubmatch(query)
	if parts == nil {
		return nil, errors.New("it is not a mutation")
	}
	unused := map[string]string{}
	for _, declared := range declaration.FindAllStringSubmatch(parts[1], -1) {
		unused[declared[1]] = declared[2]
	}
	for line := range strings.SplitSeq(parts[2], "\n") {
		f := field.FindStringSubmatch(line)
		if f == nil || members[f[2]] == nil || f[4] != selections[f[2]] || slices.ContainsFunc(calls, func(c call) bool { return c.alias == f[1] }) {
			return nil, fmt.Errorf("%q is not a known mutation with an alias of its own", line)
		}
		c := call{f[1], f[2], map[string]any{}}
		for _, a := range argument.FindAllStringSubmatch(f[3], -1) {
			if want := members[c.name][a[1]]; unused[a[2]] != want {
				err = errors.Join(err, fmt.Errorf("$%s is not declared as %q", a[2], want))
			}
			c.arguments[a[1]] = variables[a[2]]
			delete(unused, a[2])
		}
		calls, err = append(calls, c), errors.Join(err, checkType(c.name, c.arguments))
	}
	if len(unused) > 0 {
		err = errors.Join(err, fmt.Errorf("%v are not used", unused))
	}
	return calls, err
}

func checkType(of string, value any) (err error) {
	name, required := strings.CutSuffix(of, "!")
	var fits bool
	switch value := value.(type) {
	case nil:
		fits = !required
	case string:
		fits = name == "String" || slices.Contains(enums[name], value)
	case bool:
		fits = name == "Boolean"
	case float64:
		fits = name == "Long" && value == math.Trunc(value)
	case []any:
		fits = strings.HasPrefix(name, "[")
		for _, item := range value {
			err = errors.Join(err, checkType(strings.Trim(name, "[]"), item))
		}
	case map[string]any:
		fits = members[name] != nil
		for key := range value {
			fits = fits && members[name][key] != ""
		}
		for key, of := range members[name] {
			err = errors.Join(err, checkType(of, value[key]))
		}
	}
	if !fits {
		return fmt.Errorf("%v is no %s", value, of)
	}
	return err
}
