package rule

import "regexp"

// SensitiveWords is a regular expression for the words that make a tag ask for masking.
const SensitiveWords = `pii|phi|pci|gdpr|personal|sensitive|confidential|restricted|secret`

// HarmlessClass matches the classifications that do not.
var HarmlessClass = regexp.MustCompile(`(?i)^(|public|none|unclassified)$`)
