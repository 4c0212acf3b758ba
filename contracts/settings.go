package contracts

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/doc"
	"github.com/assay/assay/internal/rule"
	"github.com/assay/assay/internal/vars"
)

const settingsProperty, subjectKey = "assay", "subject"

var settingKeys = []string{"schedule", "timezone", "window", "windowColumn", "windowKeys", "lookback", "deliverySpan",
	"objective", "additionalProperties", "tier", "noticePeriod", "consumers", "dependsOn", "exceptions", "holidays", segmentsKey, subjectKey}

// customProperty is the value of an element's custom property, or nil.
func customProperty(n *doc.Node, name string) *doc.Node {
	for _, custom := range n.Get("customProperties").Each() {
		if strings.EqualFold(custom.Word("property"), name) {
			return custom.Get("value")
		}
	}
	return nil
}

// ownSettings is the entries of all of an element's assay properties.
func ownSettings(n *doc.Node) []doc.Entry {
	var entries []doc.Entry
	for _, custom := range n.Get("customProperties").Each() {
		if strings.EqualFold(custom.Word("property"), settingsProperty) {
			entries = append(entries, custom.Get("value").Pairs()...)
		}
	}
	return entries
}

func (r *reader) checkSettingsForm(n *doc.Node) {
	if value := customProperty(n, settingsProperty); value != nil && !value.Is(doc.Mapping) {
		r.report.Warn(value.Place, "the assay property must be a mapping of settings")
	}
}

// checkSettings warns of settings that an element cannot have.
func (r *reader) checkSettings(n *doc.Node, known []string) {
	r.checkSettingsForm(n)
	for _, entry := range ownSettings(n) {
		if !slices.Contains(known, entry.Key) {
			r.report.Warn(entry.Place, "there is no assay setting %q here%s", entry.Key, doc.Hint(entry.Key, known))
		}
	}
}

// readSettings overrides the inherited settings with an element's own. An invalid value is
// kept, so that it fails where it is used instead of falling back to a default.
func (r *reader) readSettings(n *doc.Node, s Settings) Settings {
	r.checkSettings(n, settingKeys)
	for _, entry := range ownSettings(n) {
		var err error
		switch entry.Key {
		case "schedule":
			s.Schedule, err = setting(entry, validSchedule)
		case "timezone":
			s.Timezone, err = setting(entry, func(zone string) error { _, err := time.LoadLocation(zone); return err })
		case "window":
			s.Window, err = setting(entry, rule.CheckWindow)
		case "lookback":
			s.Lookback, err = setting(entry, func(text string) error { _, err := rule.Lookback(text); return err })
		case "windowColumn":
			s.WindowColumn, err = setting(entry, func(string) error { return nil })
		case "deliverySpan":
			s.DeliverySpan, err = setting(entry, validPeriod)
		case "noticePeriod":
			s.NoticePeriod, err = setting(entry, validPeriod)
		case "objective":
			s.Objective, err = setting(entry, validPercentage)
			s.Objective = withoutPercent(s.Objective)
		case "tier":
			s.Tier, err = setting(entry, validTier)
		case "windowKeys":
			s.WindowKeys, err = flagSetting(entry)
		case "additionalProperties":
			_, err = flagSetting(entry)
		case "consumers":
			s.Consumers, err = readConsumers(entry.Value)
		case "holidays":
			s.Holidays, err = rule.ReadHolidays(entry.Value)
		case "dependsOn":
			s.DependsOn = r.readDependsOn(entry.Value, s.DependsOn)
		case "exceptions":
			s.Exceptions = slices.Concat(s.Exceptions, r.readExceptions(entry.Value))
		}
		if err != nil {
			r.report.Warn(entry.Place, "the assay setting %s is not valid: %v", entry.Key, err)
		}
	}
	return s
}

func setting(entry doc.Entry, valid func(string) error) (string, error) {
	text := strings.TrimSpace(entry.Value.String())
	switch {
	case text == "":
		return "", errors.New("it needs a single value")
	case vars.Has(text):
		return text, nil
	}
	return text, valid(text)
}

func flagSetting(entry doc.Entry) (bool, error) {
	value, ok := entry.Value.Bool()
	if !ok {
		return false, errors.New("it must be true or false")
	}
	return value, nil
}

func validSchedule(text string) error {
	// The parser panics on a zone with nothing after it.
	if strings.Contains(text, "TZ=") && !strings.Contains(text, " ") {
		return errors.New("it has a time zone and no times")
	}
	_, err := cron.ParseStandard(rule.Cron(text))
	return err
}

func validPeriod(text string) error {
	_, err := rule.Period{Value: text}.Span()
	return err
}

func withoutPercent(text string) string { return strings.TrimSpace(strings.TrimSuffix(text, "%")) }

func validPercentage(text string) error {
	if value, err := strconv.ParseFloat(withoutPercent(text), 64); err == nil && value >= 0 && value <= 100 {
		return nil
	}
	return errors.New("it must be a percentage from 0 to 100")
}

func validTier(text string) error {
	if !slices.Contains([]string{"critical", "important", "standard"}, text) {
		return errors.New("it must be critical, important or standard")
	}
	return nil
}

func readConsumers(n *doc.Node) (consumers []Consumer, err error) {
	for _, item := range n.Each() {
		if item.Is(doc.Scalar) {
			consumers = append(consumers, Consumer{Name: item.Text})
			continue
		}
		uses, ok := item.Get("uses").Texts()
		if item.Word("name") == "" || !ok {
			err = errors.New("write each consumer like {name: finance, uses: [orders.amount]}")
			continue
		}
		for _, entry := range item.Entries {
			if entry.Key != "name" && entry.Key != "uses" {
				err = fmt.Errorf("a consumer has a name and uses, and no %q", entry.Key)
			}
		}
		consumers = append(consumers, Consumer{Name: item.Word("name"), Uses: uses})
	}
	return consumers, err
}

// termSetting finds an object's setting, or else the contract's, that asks for a term. A misspelt
// one, or one of its other names, gets a term that says so.
func (r *reader) termSetting(s scope, key string, otherNames ...string) (_ doc.Entry, found bool) {
	for _, entry := range slices.Backward(slices.Concat(ownSettings(r.root), ownSettings(r.nodes[s]))) {
		if entry.Key == key {
			return entry, true
		} else if doc.Nearest(entry.Key, append(otherNames, key)) != "" {
			r.add(s, entry.Place, entry.Key, check.Unmeasurable("there is no assay setting %q; did you mean %q?", entry.Key, key))
			break
		}
	}
	return doc.Entry{}, false
}

func (r *reader) addAdditionalProperties(s scope) {
	entry, found := r.termSetting(s, "additionalProperties", "additionalFields")
	if allowed, ok := entry.Value.Bool(); found && !ok {
		r.add(s, entry.Place, entry.Key, check.Broken("%s must be true or false", entry.Key))
	} else if found && !allowed {
		r.add(s, entry.Place, entry.Key, rule.NoExtraColumns{})
	}
}

func (r *reader) addSubject(s scope) {
	entry, found := r.termSetting(s, subjectKey)
	if name := strings.TrimSpace(entry.Value.String()); found && name == "" {
		r.add(s, entry.Place, entry.Key, check.Broken("subject needs the name of one subject in the schema registry"))
	} else if found {
		r.add(s, entry.Place, entry.Key, rule.Subject{Name: name})
	}
}
