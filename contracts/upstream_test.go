package contracts_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/assay/assay/contracts"
)

func TestUpstream(t *testing.T) {
	dir := write(t, map[string]string{
		"crm.yaml": `{apiVersion: v3.1.0, kind: DataContract, id: people, schema: [{name: u, properties: [{name: k}]}]}`,
		"odcs.yaml": head + `customProperties: [{property: assay, value: {dependsOn: [raw, c, fx]}}], schema: [
			{name: t, customProperties: [{property: assay, value: {dependsOn: ads}}], properties: [{name: a, relationships: [{to: "crm.yaml#u.k"}]}]},
			{name: v, customProperties: [{property: assay, value: {dependsOn: [raw]}}]}]}`,
		"dcs.yaml": `{dataContractSpecification: 1.1.0, id: d, assay: {dependsOn: raw}, models: {t: {assay: {dependsOn: [fx]}}}}`,
	})
	for name, want := range map[string][]string{"odcs.yaml": {"ads", "fx", "people", "raw"}, "dcs.yaml": {"fx", "raw"}, "crm.yaml": nil} {
		contract, err := contracts.Load(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		if got := contract.Upstream(); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestDependsOnTakesOnlyIDs(t *testing.T) {
	contract := parse(t, fmt.Sprintf(inContract, `status: active, customProperties: [{property: assay, value: {dependsOn: [{id: raw}, fx]}}]`))
	if got := contract.Upstream(); !slices.Equal(got, []string{"fx"}) || len(contract.Problems) != 1 {
		t.Errorf("upstream %q, problems %v", got, contract.Problems)
	}
}
