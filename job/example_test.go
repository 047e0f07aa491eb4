package job_test

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/garner/garner/job"
)

func Example() {
	parse := job.Chunks[string, int]{
		Read: func(context.Context) iter.Seq2[string, error] {
			return job.Items(slices.Values([]string{"1", "2", "three", "4"}))
		},
		Process: func(_ context.Context, text string) (int, error) { return strconv.Atoi(text) },
		Write: func(_ context.Context, chunk []int) error {
			fmt.Println(chunk)
			return nil
		},
		Size: 2,
		Skip: job.Skip{Limit: 1},
	}
	plan := job.Job{Name: "numbers"}
	report, err := plan.Then(job.Step{Name: "parse", Run: parse.Run}).Run(context.Background())
	fmt.Printf("%s %+v %v\n", report.Status, report.Steps[0].Counts, err)
	// Output:
	// [1 2]
	// [4]
	// completed {Read:4 Filtered:0 Written:3 Rejected:1} <nil>
}
