package ratelimit

import (
	"fmt"
	"strconv"
	"testing"
	"time"
)

func Example() {
	limiter := New(time.Hour, 2)
	fmt.Println(limiter.Allow("a"), limiter.Allow("a"), limiter.Allow("a"), limiter.Allow("b"))
	// Output: true true false true
}

func TestABucketFillsAgain(t *testing.T) {
	limiter, start := New(time.Minute, 1), time.Now()
	for _, step := range []struct {
		after time.Duration
		want  bool
	}{{0, true}, {59 * time.Second, false}, {61 * time.Second, true}, {62 * time.Second, false}} {
		if got := limiter.allowAt("a", start.Add(step.after)); got != step.want {
			t.Errorf("after %v: got %v", step.after, got)
		}
	}
}

func TestAFloodOfKeysNeitherGrowsMemoryNorForgives(t *testing.T) {
	limiter, now := New(time.Minute, 1), time.Now()
	limiter.allowAt("first", now)
	for i := range 2 * maxKeys {
		limiter.allowAt(strconv.Itoa(i), now)
	}
	if held := len(limiter.buckets) + len(limiter.spare); held > maxKeys+spareBuckets {
		t.Errorf("holds %d buckets", held)
	}
	if limiter.allowAt("first", now) {
		t.Error("the first key was forgiven")
	}
	if !limiter.allowAt("late", now.Add(time.Hour)) || len(limiter.buckets) != 1 {
		t.Errorf("an hour later it holds %d buckets, want just the new one", len(limiter.buckets))
	}
}
