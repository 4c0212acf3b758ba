package soda

import (
	"github.com/assay/assay/contracts/internal/check"
	"github.com/assay/assay/internal/rule"
)

// formats holds Soda's named formats. They say how text looks, so 31/02/2026 is a "date eu".
var formats = func() map[string]rule.Constraint {
	const (
		day, month, year = `(0?[1-9]|[12][0-9]|3[01])`, `(0?[1-9]|1[0-2])`, `(19|20)?[0-9]{2}`
		mark             = `[-./]`
		hour24, hour12   = `([01]?[0-9]|2[0-3])`, `(0?[0-9]|1[0-2])`
		minute           = `:[0-5]?[0-9]`
		second           = minute + `([.,][0-9]+)?`
		isoDay           = `[0-9]{4}-?((0[1-9]|1[0-2])-?(0[1-9]|[12][0-9]|3[01])|W[0-5][0-9](-?[1-7])?|[0-3][0-9]{2})`
		isoTime          = `([01][0-9]|2[0-3])(:?[0-5][0-9](:?[0-5][0-9]([.,][0-9]+)?)?)?(Z|[-+][0-9]{2}(:?[0-9]{2})?)?`
		currency         = ` *([A-Z]{3}|[a-z]{3})`
	)
	shapes := map[string]string{
		"date us": month + mark + day + mark + year, "date eu": day + mark + month + mark + year,
		"date inverse": year + mark + month + mark + day, "date iso 8601": isoDay + `([T ]` + isoTime + `)?`,
		"time 24h": hour24 + minute + `(` + second + `)?`, "time 24h nosec": hour24 + minute, "timestamp 24h": hour24 + minute + second,
		"time 12h": hour12 + minute + `(` + second + `)?`, "time 12h nosec": hour12 + minute, "timestamp 12h": hour12 + minute + second,
		"money":              `[-+]? *[0-9]*[.,]?[0-9]+` + currency,
		"money point":        `[-+]? *[0-9]{1,3}(,[0-9]{3})*(\.[0-9]+)?` + currency,
		"money comma":        `[-+]? *[0-9]{1,3}(\.[0-9]{3})*(,[0-9]+)?` + currency,
		"phone number":       `((\+[0-9]{1,2} )?\(?[0-9]{3}\)?[-. ])?[0-9]{3}[-. ][0-9]{4}`,
		"credit card number": `([0-9]{14,19}|[0-9]{4}(-[0-9]{4}){3}|[0-9]{4}( [0-9]{4}){3})`,
	}
	addNumber := func(name, point, unit string) {
		shapes[name] = `[-+]? *` + point + `[0-9]+` + unit
		shapes["positive "+name] = `\+? *` + point + `[0-9]+` + unit
		shapes["negative "+name] = `(- *` + point + `[0-9]+|0*[.,]?0+)` + unit
	}
	addNumber("integer", "", "")
	for suffix, point := range map[string]string{"": `[.,]`, " point": `\.`, " comma": `,`} {
		addNumber("decimal"+suffix, `([0-9]*`+point+`)?`, "")
		addNumber("percentage"+suffix, `([0-9]*`+point+`)?`, ` *%`)
	}
	all := map[string]rule.Constraint{
		"email": rule.Format{Name: "email"}, "uuid": rule.Format{Name: "uuid"}, "ipv6 address": rule.Format{Name: "ipv6"},
		"ip address": rule.Format{Name: "ipv4"}, "ipv4 address": rule.Format{Name: "ipv4"},
	}
	for name, shape := range shapes {
		all[name] = rule.Pattern{Regex: `^ *` + shape + ` *$`}
	}
	return all
}()

// format reads the option "valid format", or its like. It is nil if that is not set.
func (r *checkReader) format(kind string) rule.Constraint {
	name := r.Text(kind + " format")
	format := formats[name]
	if _, isPattern := format.(rule.Pattern); name != "" && (format == nil || !isPattern && kind != "valid") {
		r.Fail(check.Unmeasurable("the %s format %q is not supported; use %[1]s regex", kind, name))
		return nil
	}
	return format
}
