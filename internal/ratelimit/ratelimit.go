// Package ratelimit limits how often each of many clients may do something, in bounded memory.
package ratelimit

import (
	"hash/maphash"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

const (
	// maxKeys is how many keys have a bucket of their own: a few megabytes.
	maxKeys = 1 << 16
	// spareBuckets are shared by the keys past maxKeys. To evict a key instead would forgive it.
	spareBuckets = 1 << 10
	// sweepEvery keeps a flood of new keys from making every call a sweep.
	sweepEvery = time.Second
)

// Limiter keeps a token bucket for each key. It is safe for concurrent use.
type Limiter struct {
	limit rate.Limit
	burst int
	seed  maphash.Seed

	mu             sync.Mutex
	buckets, spare map[uint64]*rate.Limiter
	swept          time.Time
}

// New gives a limiter that allows each key burst events at once, and then one every so often.
func New(every time.Duration, burst int) *Limiter {
	return &Limiter{
		limit: rate.Every(every), burst: burst, seed: maphash.MakeSeed(),
		buckets: map[uint64]*rate.Limiter{}, spare: map[uint64]*rate.Limiter{},
	}
}

// Allow reports whether a key may have an event now, and counts it if so. A key may be of any length.
func (l *Limiter) Allow(key string) bool { return l.allowAt(key, time.Now()) }

func (l *Limiter) allowAt(key string, now time.Time) bool {
	hash := maphash.String(l.seed, key)
	l.mu.Lock()
	defer l.mu.Unlock()
	buckets := l.buckets
	if buckets[hash] == nil && !l.hasRoom(now) {
		buckets, hash = l.spare, hash%spareBuckets
	}
	if buckets[hash] == nil {
		buckets[hash] = rate.NewLimiter(l.limit, l.burst)
	}
	return buckets[hash].AllowN(now, 1)
}

// hasRoom makes room if need be, by dropping the buckets that have filled up again and so are as good as new.
func (l *Limiter) hasRoom(now time.Time) bool {
	if len(l.buckets) >= maxKeys && now.Sub(l.swept) >= sweepEvery {
		l.swept = now
		maps.DeleteFunc(l.buckets, func(_ uint64, bucket *rate.Limiter) bool { return bucket.TokensAt(now) >= float64(l.burst) })
	}
	return len(l.buckets) < maxKeys
}
