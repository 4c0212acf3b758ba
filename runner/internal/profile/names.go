package profile

import (
	"regexp"
	"strings"
)

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	notAWord  = regexp.MustCompile(`[^\pL\pN]+`)
)

// words spells customerID and "Customer Id" as customer_id.
func words(name string) string {
	return strings.Trim(strings.ToLower(notAWord.ReplaceAllString(wordStart.ReplaceAllString(name, "${1}_$2"), "_")), "_")
}

func anyWord(list string) *regexp.Regexp {
	return regexp.MustCompile(`(^|_)(` + strings.Join(strings.Fields(list), "|") + `)s?\d*(_|$)`)
}

var (
	personalName = anyWord(`e_?mail (tele)?phone mobile ssn passport iban password birth_?(date|day) date_of_birth dob
		(first|last|full|given|family|middle|maiden|sur)_?name (credit_)?card_number ip_address`)
	// maybePersonal matches more names, since values are not copied if they might be personal.
	maybePersonal = anyWord(`\w*name \w*address addr street city town zip\w* post_?code postal birth\w* age gender sex\w* race ethnic\w*
		religio\w* nationality citizenship marital diagnos\w* disease disability health medic\w* blood politic\w* salary income
		ip user login owner author assignee agent clerk manager employee person contact customer client patient
		driver rep sender recipient by secret token pin license licence who whom \w*person people member student teacher doctor nurse
		approver reviewer creator editor operator cashier seller buyer contractor staff condition symptom treatment drug allerg\w*
		faith orientation pronoun party nom prenom nombre apellido geschlecht`)

	keyName     = regexp.MustCompile(`((^|_)(id|uuid|guid|pk|sk|sku|code|no|nr|number)|key)$`)
	lineName    = regexp.MustCompile(`(^|_)(line_?(no|nr|num|number)?|seq(uence)?(_no|_number)?|position)$`)
	shortPrefix = regexp.MustCompile(`^[a-z]{1,2}_`)

	loadedName   = regexp.MustCompile(`load|ingest|insert|sync|import`)
	changedName  = regexp.MustCompile(`update|modif|creat|occur|event|record`)
	modifiedName = regexp.MustCompile(`update|modif|change|(^|_)last(_|$)`)
	// notAnArrival is a date that says nothing of when a row came.
	notAnArrival = regexp.MustCompile(`birth|dob|expir|delet|cancel|(^|_)(due|end|until|to|valid|planned|scheduled)(_|$)`)
)

func hasPersonalName(name string) bool { return personalName.MatchString(words(name)) }

var layerPrefix = regexp.MustCompile(`^(stg|dim|fct|fact|raw|src)_`)

// stems are the ways in which a column may name a table: orders gives order.
func stems(table string) []string {
	name := layerPrefix.ReplaceAllString(words(table[strings.LastIndex(table, ".")+1:]), "")
	return []string{name, strings.TrimSuffix(name, "s"), strings.TrimSuffix(name, "es"), strings.TrimSuffix(name, "ies") + "y"}
}

// namesOwnKey reports whether a column is called id, or is a key named after its table.
func namesOwnKey(table, column string) bool {
	rest := strings.TrimSuffix(keyName.ReplaceAllString(words(column), ""), "_")
	for _, stem := range stems(table) {
		if rest == stem || shortPrefix.ReplaceAllString(rest, "") == stem {
			return keyName.MatchString(words(column))
		}
	}
	return words(column) == "id" || words(column) == "uuid"
}

// namesKeyOf reports whether a column's name points at a table's key: customer_id
// at customers.id or customers.customer_id, and o_custkey at c_custkey.
func namesKeyOf(column, table, key string) bool {
	column, key = words(column), words(key)
	endsWith := func(tail string) bool { return strings.HasSuffix("_"+column, "_"+tail) }
	for _, stem := range stems(table) {
		if endsWith(stem + "_" + key) {
			return true
		}
	}
	key = shortPrefix.ReplaceAllString(key, "")
	return keyName.ReplaceAllString(key, "") != "" && endsWith(key)
}
