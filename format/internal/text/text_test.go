package text_test

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/garner/garner/format/internal/text"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ in, encoding, want, fault string }{
		{in: ""},
		{in: "a\xfc", want: "a\xfc"},
		{in: "a\xfc", encoding: "UTF8", want: "a\xfc"},
		{in: "\xef\xbb\xbfü", encoding: "latin1", want: "ü"},
		{in: "\xff\xfea\x00\xfd\xff", want: "a\uFFFD"},
		{in: "\xfe\xff\x00a", want: "a"},
		{in: "a\x00", encoding: "utf-16le", want: "a"},
		{in: "\x80\xfc", encoding: "cp1252", want: "€ü"},
		{in: "\x81", encoding: "cp850", want: "ü"},
		{in: "\xff\xfe\n\x00\x00\xd8a\x00", fault: "line 2: the text is not valid UTF-16LE"},
		{in: "\xff\xfea\x00b", fault: "not valid UTF-16LE"},
		{in: "a\n\n\x81 ", encoding: "shift_jis", fault: "line 3"},
		{in: "a", encoding: "klingon", fault: `unknown encoding "klingon"`},
	} {
		var got []byte
		r, err := text.Decode(iotest.OneByteReader(strings.NewReader(c.in)), c.encoding)
		if err == nil {
			got, err = io.ReadAll(r)
		}
		if c.fault != "" {
			if err == nil || !strings.Contains(err.Error(), c.fault) {
				t.Errorf("%q: error %v, want %q", c.in, err, c.fault)
			}
		} else if err != nil || string(got) != c.want {
			t.Errorf("%q: got %q, %v, want %q", c.in, got, err, c.want)
		}
	}
}
