package cli_test

import (
	"os"
	"testing"
)

func TestAPipelineNeverOverwritesItsInput(t *testing.T) {
	const content = "id,v\n1,a\n2,b\n"
	for _, steps := range []string{"[{filter: id == 1}]", "[{aggregate: {by: [v], values: {n: count()}}}]"} {
		u := newUser(t)
		path := u.file("in.csv", content)
		config := u.file("garner.yaml", "pipelines: {p: {from: {file: '*.csv'}, steps: "+steps+", into: {file: ./in.csv}}}")
		u.fails(2, "files that the pipeline reads", "run", "-c", config)
		after, err := os.ReadFile(path)
		must(t, err)
		equal(t, string(after), content)
	}
}
