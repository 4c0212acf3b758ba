package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/doc"
)

var (
	// remarkKeys are whole keys, folded.
	remarkKeys = strings.Fields(`id name ruleid rulename checkid checkname displayname displayorder identifier status category
		kind level source domain weight policy businessname businessrule businessruleid dialect scheduler schedule cron method
		driver info customproperties authoritativedefinitions relationshiptype cardinality ondelete onupdate onfail
		onfailure onerror alertafter blocking critical`)
	// proseWords make a key that ends in one a remark, whatever it is about.
	proseWords = strings.Fields(`description desc comment comments note notes remark remarks doc docs documentation summary
		explanation rationale reason purpose message dimension url`)
	// remarkWords make a key that has one a remark, unless it has one of the scopeWords too.
	remarkWords = slices.Concat(proseWords, strings.Fields(`why title label labels hint help details detail meaning
		example examples todo tag tags meta metadata annotation annotations attributes owner owners owned steward
		author contact contacts team assignee maintainer responsible reviewer approver created updated modified added
		reviewed approved review version changelog deprecated link links ticket tickets jira issue runbook wiki
		priority severity criticality importance impact remediation action actions resolution escalation
		alert alerts notify notification notifications channel slack compliance regulation`))
	scopeWords = strings.Fields(`where filter filters condition conditions when if unless only except exclude excluded
		include ignore skip group partition segment window sample threshold tolerance limit min max must column columns
		field fields values query sql pattern regex expression expected enabled disabled after before since until within
		between during per for`)

	keyWord = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`)
)

func wordsOf(key string) []string {
	return strings.Fields(strings.ToLower(strings.Join(keyWord.FindAllString(key, -1), " ")))
}

// IsProse reports whether a key holds a description or its like.
func IsProse(key string) bool {
	words := wordsOf(key)
	return len(words) > 0 && slices.Contains(proseWords, words[len(words)-1]) && !slices.Contains([]string{"by", "per", "for"}, words[0])
}

// IsRemark reports whether a key that the rule's reader did not handle is only
// descriptive. A key that is not known to be harmless is assumed to matter, since ignoring
// it could give a false pass.
func IsRemark(entry doc.Entry) bool {
	folded, words := doc.Fold(entry.Key), wordsOf(entry.Key)
	switch {
	case entry.Value.Is(doc.Null), slices.Contains(remarkKeys, folded), IsProse(entry.Key):
		return true
	case folded == "enabled" || folded == "active":
		return entry.Value.True()
	case folded == "timezone":
		return strings.EqualFold(entry.Value.String(), "UTC")
	case len(words) == 0 || words[0] == "by" || words[len(words)-1] == "last":
		return false
	}
	has := func(list []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) })
	}
	isExtension := strings.HasPrefix(entry.Key, "_") || len(words) > 1 && words[0] == "x"
	isMisspelt := doc.Nearest(entry.Key, []string{"description", "severity", "dimension", "businessImpact", "schedule", "customProperties"}) != ""
	return (has(remarkWords) || isExtension || isMisspelt) && !has(scopeWords)
}
