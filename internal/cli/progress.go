package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"

	"github.com/garner/garner/job"
)

// listener gives what shows a job's events, or nil. A bar would garble data on the same terminal.
func (a *app) listener(writesStdout bool) func(job.Event) {
	switch mode := a.progress; {
	case mode == "json":
		write := job.JSONLines(a.env.Stderr)
		return func(e job.Event) {
			e.Error = redact(e.Error)
			write(e)
		}
	case mode == "none", writesStdout && isTerminal(a.env.Stdout):
		return nil
	case mode == "bar", isTerminal(a.env.Stderr) && a.env.Getenv("TERM") != "dumb":
		return (&bar{out: a.env.Stderr, now: time.Now}).show
	default:
		return nil
	}
}

const (
	barDelay = 200 * time.Millisecond // a job that is quicker shows no bar
	barCells = 20
)

// bar keeps one line of a terminal up to date, and wipes it when the job ends.
type bar struct {
	out   io.Writer
	now   func() time.Time
	start time.Time
	drawn int // the width of what stands on the line

	// The rate is measured from the first event of a stage.
	stage      job.Event
	stageStart time.Time
	lastDone   int64
}

func (b *bar) show(e job.Event) {
	now := b.now()
	if e.Kind == job.JobStarted {
		b.start = now
	}
	if e.Message != b.stage.Message || e.Done < b.lastDone {
		b.stage, b.stageStart = e, now
	}
	b.lastDone = e.Done
	switch {
	case e.Kind == job.JobFinished && b.drawn > 0:
		b.draw("")
	case e.Status == job.Running && now.Sub(b.start) >= barDelay:
		b.draw(runewidth.Truncate(b.line(e, now), terminalWidth(b.out)-1, ""))
	}
}

func (b *bar) draw(line string) {
	fmt.Fprintf(b.out, "\r%s\r", runewidth.FillRight(line, b.drawn))
	b.drawn = runewidth.StringWidth(line)
}

func (b *bar) line(e job.Event, now time.Time) string {
	parts := []string{harmless(e.Message)}
	if e.Total > 0 {
		fraction := min(float64(e.Done)/float64(e.Total), 1)
		filled := int(fraction * barCells)
		parts = append(parts, fmt.Sprintf("[%s%s] %3d%%", strings.Repeat("=", filled), strings.Repeat(" ", barCells-filled), int(fraction*100)))
	}
	rate := float64(e.Done-b.stage.Done) / max(now.Sub(b.stageStart), time.Millisecond).Seconds()
	if rate > 0 {
		parts = append(parts, amount(e.Done, e.Unit), amount(int64(rate), e.Unit)+"/s")
	}
	if rate > 0 && e.Done < e.Total {
		left := time.Duration(float64(e.Total-e.Done)/rate+1) * time.Second
		return strings.Join(append(parts, left.String()+" left"), "  ")
	}
	return strings.Join(append(parts, now.Sub(b.start).Round(time.Second).String()+" so far"), "  ")
}

func amount(n int64, unit string) string {
	if unit == "bytes" {
		return humanize.Bytes(uint64(n))
	}
	return humanize.Comma(n) + " " + unit
}
