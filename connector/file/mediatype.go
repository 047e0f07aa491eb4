package file

import (
	"mime"
	"regexp"
	"strings"

	"github.com/garner/garner/format"
)

// mediaTypes gives the extension for a subtype, less any x-.
var mediaTypes = map[string]string{
	"csv": ".csv", "comma-separated-values": ".csv", "tab-separated-values": ".tsv", "tsv": ".tsv",
	"json": ".json", "ndjson": ".jsonl", "jsonl": ".jsonl", "jsonlines": ".jsonl",
	"xml": ".xml", "html": ".html", "xhtml+xml": ".html", "edn": ".edn",
	"parquet": ".parquet", "vnd.apache.parquet": ".parquet",
	"vnd.openxmlformats-officedocument.spreadsheetml.sheet": ".xlsx",
}

func extensionOfType(contentType string) string {
	mediaType, _, _ := mime.ParseMediaType(contentType) // which gives the type despite a bad parameter
	_, subtype, _ := strings.Cut(mediaType, "/")
	if extension, ok := mediaTypes[strings.TrimPrefix(subtype, "x-")]; ok {
		return extension
	}
	_, suffix, _ := strings.Cut(subtype, "+")
	return mediaTypes[suffix]
}

func (f Formats) withMediaType(contentType string) (format.Format, bool) {
	return f.withExtension(extensionOfType(contentType))
}

var plainExtension = regexp.MustCompile(`^\.[a-z][a-z0-9]{0,4}$`)

// hasOwnExtension does not take the end of a name such as "Report 1.2.2024" for one.
func hasOwnExtension(name string) bool { return plainExtension.MatchString(Extension(name)) }
