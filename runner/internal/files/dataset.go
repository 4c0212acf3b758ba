package files

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/assay/assay/internal/driver"
)

// anyFiles matches the end of a pattern that takes whatever a folder has, such as /day=*/*.csv.
var anyFiles = regexp.MustCompile(`(/([^/]*=)?\*+(\.[^/]*)?)+$`)

// Dataset names the source by its file or its folder, and so keeps its name as files are added.
func (s Source) Dataset() driver.Dataset {
	pattern := strings.TrimSuffix(withName(s.Pattern, s.Name), "/")
	isOwn := !s.Shared || placeholder.MatchString(s.Pattern)
	if disk, isLocal := s.Store.(Disk); isLocal {
		name := disk.locate(pattern)
		if !isOwn && formats[extension(name)] == "" {
			name = tableIn(name, s.Name)
		}
		return driver.Dataset{Platform: "file", Namespace: "file", Name: filepath.ToSlash(name)}
	}
	parts := s3Location.FindStringSubmatch(anyFiles.ReplaceAllString(pattern, ""))
	if parts == nil {
		return driver.Dataset{}
	}
	bucket, key := parts[1], parts[2]
	if !isOwn && formats[extension(key)] == "" {
		key = path.Join(key, s.Name)
	}
	return driver.Dataset{Platform: "s3", Namespace: "s3://" + bucket, Name: cmp.Or(key, "/")}
}

// locate gives a pattern's file or folder in the first of the folders that has it, or else in the first.
func (d Disk) locate(pattern string) string {
	if filepath.IsAbs(pattern) {
		d = Disk{""}
	}
	within := func(folder string) string {
		full, _ := filepath.Abs(filepath.Join(folder, pattern))
		return filepath.FromSlash(anyFiles.ReplaceAllString(filepath.ToSlash(full), ""))
	}
	for _, folder := range d {
		if _, err := os.Stat(filepath.Join(folder, pattern)); err == nil {
			return within(folder)
		} else if found, _ := listIn(folder, pattern); len(found) > 0 {
			return within(folder)
		}
	}
	return within(d[0])
}

// tableIn gives a table's one file in a folder that it shares, or else its subfolder.
func tableIn(folder, table string) string {
	if found, _ := listIn(folder, escapeGlob(table)+".*"); len(found) == 1 {
		return found[0].path
	}
	return filepath.Join(folder, table)
}
