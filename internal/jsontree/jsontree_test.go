package jsontree_test

import (
	"encoding/json"
	"testing"

	"github.com/garner/garner/internal/jsontree"
)

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a\"b\\" : [1, {"":null}], "\u00e9":"x\n"}`, `{"a":1,}`, `[`, `1 2`, ``} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var tree jsontree.Tree
		if tree.Parse(data) != nil {
			return
		}
		for n := range tree.End(jsontree.Root) {
			if !json.Valid(tree.Raw(n)) {
				t.Fatalf("%q is not JSON", tree.Raw(n))
			}
			for m := range tree.Members(n) {
				if tree.Kind(n) != '{' {
					break
				}
				var name string
				written := tree.AppendName(nil, m)
				if err := json.Unmarshal(written[:len(written)-1], &name); err != nil || name != string(tree.Name(m)) {
					t.Fatalf("the name %s is read as %q", written, tree.Name(m))
				}
			}
		}
	})
}
