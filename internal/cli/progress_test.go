package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/garner/garner/job"
)

func TestBar(t *testing.T) {
	var screen strings.Builder
	now := time.Unix(0, 0)
	b := &bar{out: &screen, now: func() time.Time { return now }}
	b.show(job.Event{Kind: job.JobStarted, Status: job.Running})
	b.show(job.Event{Kind: job.StepStarted, Status: job.Running, Message: "reading"})
	now = now.Add(2 * time.Second)
	b.show(job.Event{Kind: job.StepProgress, Status: job.Running, Message: "reading", Done: 24e6, Total: 94e6, Unit: "bytes"})
	b.show(job.Event{Kind: job.JobFinished, Status: job.Completed})

	line := "reading  [=====               ]  25%  24 MB  12 MB/s  6s left"
	if want := "\r" + line + "\r\r" + strings.Repeat(" ", len(line)) + "\r"; screen.String() != want {
		t.Errorf("got %q, want %q", screen.String(), want)
	}
}
