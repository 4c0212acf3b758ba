package contracts

import "github.com/assay/assay/internal/doc"

func (r *reader) readExceptions(list *doc.Node) (exceptions []Exception) {
	for _, n := range list.Each() {
		exceptions = append(exceptions, Exception{r.position(n.Place), n.Word("check"), n.Word("upTo"), n.Word("until"), n.Word("reason")})
	}
	return exceptions
}
