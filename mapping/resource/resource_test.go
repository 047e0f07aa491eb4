package resource_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/garner/garner/mapping/resource"
)

func Example() {
	finder := resource.NewFinder(resource.Rules{ID: "uuid", Keys: map[string]string{"rack": "rack", "tubes": "tube"}})
	messages, _ := finder.Read([]byte(`{"rack": {"uuid": "r", "tubes": {"A1": {"uuid": "t"}}}}`))
	found, _ := finder.Find(messages[0])
	fmt.Printf("%s %s is in %s at %s\n", found[1].Type, found[1].ID, found[found[1].Parent].ID, found[1].Position)
	// Output: tube t is in r at A1
}

func TestEveryNestingForm(t *testing.T) {
	rules := resource.Rules{ID: "uuid", Keys: map[string]string{}, Commands: map[string]bool{"trade_samples": true}}
	for _, name := range []string{"sample", "tube", "rack", "plate", "gel", "order", "barcode", "labelling"} {
		rules.Keys[name], rules.Keys[name+"s"] = name, name
	}
	var expected struct{ Messages []struct{ Found [][4]string } }
	text, _ := os.ReadFile("../../testdata/messages/expected.json")
	if err := json.Unmarshal(text, &expected); err != nil {
		t.Fatal(err)
	}
	lines, _ := os.ReadFile("../../testdata/messages/messages.jsonl")
	for i, line := range bytes.SplitN(lines, []byte("\n"), len(expected.Messages)) {
		finder := resource.NewFinder(rules)
		messages, err := finder.Read(line)
		if err != nil {
			t.Fatal(err)
		}
		found, err := finder.Find(messages[0])
		var got [][4]string
		for _, f := range found {
			if got = append(got, [4]string{f.Type, f.ID.String(), "", string(f.Position)}); f.Parent >= 0 {
				got[len(got)-1][2] = found[f.Parent].ID.String()
			}
		}
		if want := expected.Messages[i].Found; err != nil || (want != nil && fmt.Sprint(got) != fmt.Sprint(want)) {
			t.Errorf("message %d: %v, %v; want %v", i+1, got, err, want)
		}
	}
}
