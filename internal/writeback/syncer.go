// Package writeback moves the waiting for a disk off the goroutine that writes a large file.
package writeback

import "sync"

// syncBytes is how much must have been written for an early sync to be worth its cost.
const syncBytes = 4 << 20

// Syncer syncs a file in the background while it is written, so that the sync that counts finds
// little left to do. It is safe for concurrent use.
type Syncer struct {
	sync func() error

	mutex    sync.Mutex
	unsynced int
	// running is closed when the sync in progress ends, and is nil if there is none.
	running chan struct{}
	err     error
}

// NewSyncer gives a syncer that calls sync.
func NewSyncer(sync func() error) *Syncer { return &Syncer{sync: sync} }

// Wrote notes that n more bytes have been written.
func (s *Syncer) Wrote(n int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.unsynced += n; s.unsynced < syncBytes || s.running != nil || s.err != nil {
		return
	}
	s.unsynced, s.running = 0, make(chan struct{})
	go func() {
		err := s.sync()
		s.mutex.Lock()
		defer s.mutex.Unlock()
		close(s.running)
		s.running, s.err = nil, err
	}()
}

// Wait is called when the writing has stopped, before the file is synced or closed. It gives, once,
// the error of an early sync, which the system will not report again.
func (s *Syncer) Wait() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if running := s.running; running != nil {
		s.mutex.Unlock()
		<-running
		s.mutex.Lock()
	}
	err := s.err
	s.unsynced, s.err = 0, nil
	return err
}
