package schemas

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/sr"

	"github.com/assay/assay/contracts"
	"github.com/assay/assay/internal/draft"
	"github.com/assay/assay/internal/labels"
)

// Registered is one version of a subject in a schema registry. Reading it opens no file and fetches nothing.
type Registered struct {
	Subject string
	Version int
	Format  sr.SchemaType
	Text    string
	// References holds the schemas that it needs, each after those that it needs itself.
	References []Reference
}

// Reference is a schema under the name by which another refers to it.
type Reference struct{ Name, Text string }

func (s *Registered) String() string { return fmt.Sprintf("version %d of %s", s.Version, s.Subject) }

// Draft drafts a contract whose objects name the subject. The server may be empty.
func (s *Registered) Draft(server contracts.Server) (*draft.Contract, error) {
	d, err := s.importer(server).readRegistered()
	if err != nil {
		return nil, err
	}
	for _, object := range d.Objects {
		object.Subject = s.Subject
	}
	return d, nil
}

// Record gives the record or message that has one of the names, and says so, or else the only one.
func (s *Registered) Record(names ...string) (_ *draft.Object, isNamed bool, _ error) {
	im := s.importer(contracts.Server{})
	for _, name := range names {
		im.wanted = append(im.wanted, labels.SnakeCase(name))
	}
	d, err := im.readRegistered()
	if err != nil {
		return nil, false, err
	}
	at := slices.IndexFunc(d.Objects, func(o *draft.Object) bool { return slices.Contains(im.wanted, o.Name) })
	if at < 0 {
		at = slices.IndexFunc(d.Objects, func(o *draft.Object) bool { return im.isWanted(o.Name) })
	}
	if at >= 0 || len(d.Objects) == 1 {
		return d.Objects[max(at, 0)], at >= 0, nil
	}
	var records []string
	for _, object := range d.Objects {
		records = append(records, object.Name)
	}
	return nil, false, fmt.Errorf("%v describes several records; name the object after one of %s", s, strings.Join(records, ", "))
}

// isWanted lets a table have the plural of its record's name.
func (im *importer) isWanted(record string) bool {
	return slices.Contains(im.wanted, record) || slices.Contains(im.wanted, record+"s")
}

// subjectAffixes are a subject's context, and the ending that says which part of a message it describes.
var subjectAffixes = regexp.MustCompile(`^:\.[^:]*:|-(value|key)$`)

func (s *Registered) importer(server contracts.Server) *importer {
	return &importer{
		Contract: &draft.Contract{Origin: s.String(), Server: server},
		path:     "/schema", stem: subjectAffixes.ReplaceAllString(s.Subject, ""), text: []byte(s.Text), registered: s,
	}
}

func (im *importer) readRegistered() (*draft.Contract, error) {
	switch im.registered.Format {
	case sr.TypeAvro:
		return im.finish(im.Origin, im.readAvro())
	case sr.TypeProtobuf:
		return im.finish(im.Origin, im.readProto())
	}
	root, err := im.parse(im.Origin, im.text)
	if err == nil && root != nil {
		err = im.readJSONSchema(root)
	}
	return im.finish(im.Origin, err)
}

var connectName = regexp.MustCompile(`^(?:org\.apache\.kafka\.connect\.data|io\.debezium\.time)\.[A-Za-z]*?(Timestamp|Date|Time)$`)

// connectType is the type that a name of Kafka Connect's or Debezium's stands for, or empty.
func connectType(name string) contracts.LogicalType {
	if parts := connectName.FindStringSubmatch(name); parts != nil {
		return contracts.LogicalType(strings.ToLower(parts[1]))
	}
	return ""
}
