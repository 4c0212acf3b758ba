package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/internal/doc"
)

var (
	// remarkKeys are whole keys, folded.
	remarkKeys = strings.Fields(`id name ruleid rulename checkid checkname displayname identifier status category kind
		level businessname businessrule dialect scheduler schedule cron method driver dimension info
		customproperties authoritativedefinitions cardinality ondelete onupdate onfail onfailure onerror blocking critical`)
	// remarkWords make a key that has one of them a remark.
	remarkWords = strings.Fields(`description desc comment comments note notes remark remarks doc docs documentation summary
		explanation rationale reason purpose why title label labels message hint help details detail context meaning
		example examples todo tag tags meta metadata annotation annotations attributes owner owners owned steward
		author contact contacts team assignee maintainer responsible reviewer approver created updated modified added
		reviewed approved review version changelog deprecated link links url ticket tickets jira issue runbook wiki
		priority severity criticality importance impact remediation action actions resolution escalation
		alert alerts notify notification notifications channel slack compliance regulation`)
	// scopeWords make a key bear on the answer, whatever else it says.
	scopeWords = strings.Fields(`where filter filters condition conditions when if unless only except exclude excluded
		include ignore skip group partition segment window sample threshold tolerance limit min max must column columns
		field fields values query sql pattern regex expression expected enabled disabled after before since until within between during`)

	keyWord = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+`)
)

// IsRemark reports whether a key that a rule's reader does not follow cannot change
// its answer. A key that is not known to be harmless is taken to matter, since to
// ignore it could give a pass on another question.
func IsRemark(entry doc.Entry) bool {
	folded := doc.Fold(entry.Key)
	switch {
	case entry.Value.Is(doc.Null), slices.Contains(remarkKeys, folded):
		return true
	case folded == "enabled" || folded == "active":
		return entry.Value.True()
	}
	words := keyWord.FindAllString(entry.Key, -1)
	has := func(list []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, strings.ToLower(word)) })
	}
	isExtension := strings.HasPrefix(entry.Key, "_") || len(words) > 1 && strings.EqualFold(words[0], "x")
	isMisspelt := doc.Nearest(entry.Key, []string{"description", "severity", "dimension", "businessImpact", "schedule", "customProperties"}) != ""
	return (has(remarkWords) || isExtension || isMisspelt) && !has(scopeWords)
}

// Narrow limits a check to the rows where a SQL predicate holds too.
func (c *Check) Narrow(where string) {
	if where = strings.TrimSpace(where); c.Where != "" && where != "" {
		// A line break ends any comment that a predicate ends with.
		c.Where = "(" + c.Where + "\n) AND (" + where + "\n)"
	} else {
		c.Where += where
	}
}
