package json_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/garner/garner/format"
	"github.com/garner/garner/format/json"
	"github.com/garner/garner/record"
)

// lastLine gives the cells that a line has after some others, or why it is rejected.
func lastLine(t *testing.T, before []string, line string, wanted func(record.Field) bool, project bool) (cells []string) {
	r, err := json.Lines.NewReader(strings.NewReader("{}\n"+strings.Join(append(before, line), "\n")+strings.Repeat("\n", 40)), format.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if project {
		r.(record.Projector).Project(wanted)
	}
	last := int64(len(before) + 2)
	for b, err := range record.Batches(r) {
		if err != nil {
			t.Fatal(err)
		}
		if n := len(b.Rejects); n > 0 && b.Rejects[n-1].Err.Line == last {
			return []string{b.Rejects[n-1].Err.Reason}
		}
		for at := 0; at < len(b.Schema.Fields) && b.Len() > 0 && b.Lines[b.Len()-1] == last; at++ {
			if f, v := b.Schema.Fields[at], b.Row(b.Len() - 1)[at]; (project || wanted(f)) && !v.IsNull() {
				cells = append(cells, fmt.Sprintf("%q %s %q", f.Name, v.Kind, v.Data))
			}
		}
	}
	slices.Sort(cells)
	return cells
}

var usualLines = []string{
	`{"id":12,"a long name for a field": "some text that is rather long","o":{"x":[true],"y":null},"s":"é\n","n":-1.5}`,
	`{"s":"","id":0}`,
}

// A line means the same alone as after many of one shape, and with some of its fields left out.
func checkLine(t *testing.T, usual, line string) {
	if strings.Contains(line, "\n") {
		return
	}
	before := slices.Repeat([]string{usual}, 5)
	for project, wanted := range map[bool]func(record.Field) bool{
		false: func(record.Field) bool { return true }, true: func(f record.Field) bool { return f.Name == "id" || f.Name == "o.y" },
	} {
		if got, want := lastLine(t, before, line, wanted, project), lastLine(t, nil, line, wanted, false); !slices.Equal(got, want) {
			t.Fatalf("%s\ngives %q\n not %q", line, got, want)
		}
	}
}

func TestALineDoesNotDependOnThoseBefore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"", `"`, `\`, "0", "123456789", ".", "e5", "-", ",", "}", "{", "[", " ", "\t", "\r", "\xff", "é", "null", `{"z":1}`, `,"id":7`}
	for range 800 {
		usual := usualLines[random.IntN(len(usualLines))]
		at := random.IntN(len(usual) + 1)
		checkLine(t, usual, usual[:at]+pieces[random.IntN(len(pieces))]+usual[min(at+random.IntN(5), len(usual)):])
	}
}

func FuzzLineAfterOthers(f *testing.F) {
	for _, line := range usualLines {
		f.Add(line, line)
	}
	f.Fuzz(func(t *testing.T, usual, line string) {
		if !strings.Contains(usual, "\n") && len(usual)+len(line) < 2000 {
			checkLine(t, usual, line)
		}
	})
}
