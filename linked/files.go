package linked

// File is one language's version of an attachment.
type File struct {
	// URL is relative to the server's address.
	URL string
	// InternalName is the server's unique name for the file, and ExternalName the one that people see.
	InternalName, ExternalName string
	// Language is empty in tables that are in one language already.
	Language string
	// Attachment is the JSON object that lists the file.
	Attachment Value
}

// Files lists the files of all attachment cells, also those in groups, once for each URL.
func (ts Tables) Files() []File { return Translations{{Tables: ts}}.Files() }

// Files lists the files of all languages, once for each URL.
func (ts Translations) Files() []File {
	list := fileList{met: map[string]bool{}}
	for _, translation := range ts {
		for _, t := range translation.Tables {
			for _, c := range t.Columns {
				if !c.holdsFiles() {
					continue
				}
				for row := range t.Rows() {
					list.addCell(c, row.Cell(c))
				}
			}
		}
	}
	return list.files
}

func (c *Column) holdsFiles() bool {
	for _, member := range c.Members {
		if member.holdsFiles() {
			return true
		}
	}
	return c.Kind == Attachment
}

type fileList struct {
	files []File
	met   map[string]bool
}

func (l *fileList) addCell(c *Column, cell Value) {
	for i, item := range cell.Items() {
		if c.Kind == Attachment {
			l.addAttachment(item)
		} else if i < len(c.Members) {
			l.addCell(c.Members[i], item)
		}
	}
}

func (l *fileList) addAttachment(attachment Value) {
	url, internal, external := attachment.Get("url"), attachment.Get("internalName"), attachment.Get("externalName")
	l.add(File{url.Text(), internal.Text(), external.Text(), "", attachment})
	for name, url := range url.Members() {
		language := name.Text()
		l.add(File{url.Text(), internal.Get(language).Text(), external.Get(language).Text(), language, attachment})
	}
}

func (l *fileList) add(file File) {
	if file.URL != "" && !l.met[file.URL] {
		l.met[file.URL], l.files = true, append(l.files, file)
	}
}
