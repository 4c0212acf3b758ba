package rule

// Subject counts the object's promises that the latest schema of a subject in the schema registry breaks.
type Subject struct{ Name string }

func (Subject) Traits() Traits { return Traits{NoFilter: true, CountsOffenders: true, Opaque: true} }

func (r Subject) Describe() string { return "kept by the schema of the subject " + r.Name }
