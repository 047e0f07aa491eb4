package mail

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const postmarkLine = "From ann@shop.example Mon Jan  1 09:00:00 2024\n"

func TestMbox(t *testing.T) {
	const body = "x\n\nFrom here on: all new\nNote: this\n\nFrom bo@x we heard\nnothing"
	box := postmarkLine + "Subject: 1\n\n>From a\n>>From b\n> From c\n\n" +
		"From 17@xxx Tue Jan 02 09:00:00 +0000 2024\nSubject: 2\n\n" + body + "\n" +
		"From - Wed Jan  3 09:00:00 2024\nSubject: 3\n\n" + strings.Repeat("y", 200_000) + "\n\n" +
		postmarkLine + "broken\n\n" + "From MAILER-DAEMON\nSubject: 4\n\nlast"
	path := filepath.Join(t.TempDir(), "box")
	for _, text := range []string{box, "\xef\xbb\xbf" + strings.ReplaceAll(box, "\n", "\r\n")} {
		must(t, os.WriteFile(path, []byte(text), 0o600))
		got := read(t, Config{Path: path})
		equal(t, strings.ReplaceAll(got.column("text"), "y", ""), "From a\n>From b\n> From c|"+body+"||last")
		contains(t, got.rejects, "line 23: the mail is rejected")
	}
	must(t, os.WriteFile(path, []byte("id,v\n1,2\n"), 0o600))
	_, err := tryRead(t, Config{Path: path}, "")
	contains(t, err, "no mbox")
}

// Whatever the bodies are, an mbox that quotes them gives them back.
func FuzzMbox(f *testing.F) {
	f.Add("a\n\n"+postmarkLine+"To: b\n", ">From \r\n>>From x")
	f.Add("", "\n\n")
	quotable := regexp.MustCompile(`(?m)^>*From `)
	f.Fuzz(func(t *testing.T, first, second string) {
		var box string
		mails := []string{"Subject: 1\n\n" + first + "\n", "Subject: 2\n\n" + second + "\n"}
		for _, mail := range mails {
			box += postmarkLine + quotable.ReplaceAllString(mail, ">$0") + "\n"
		}
		spans, err := splitMbox(strings.NewReader(box))
		if err != nil || len(spans) != 2 {
			t.Fatal(spans, err)
		}
		for i, s := range spans {
			equal(t, string(unquoteFrom([]byte(box[s.start:s.end]))), mails[i])
		}
		spans, _ = splitMbox(strings.NewReader(first))
		for _, s := range spans {
			if s.start > s.end || s.end > int64(len(first)) {
				t.Error(spans)
			}
		}
	})
}
