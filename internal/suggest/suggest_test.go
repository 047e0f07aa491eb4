package suggest

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"from", "first", "default", "time_zone", "E-Mail", "a"}
	for word, want := range map[string]string{
		"form": "from", "frist": "first", "defualt": "default", "timeZone": "time_zone", "email": "E-Mail",
		"def": "default", "zebra": "", "b": "", "": "",
	} {
		if got := Nearest(word, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
	if got := DidYouMean("form", known); got != `; did you mean "from"?` {
		t.Errorf("got %q", got)
	}
}
