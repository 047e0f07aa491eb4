package record

import (
	"context"
	"errors"
	"slices"
)

// errPresumed says that the first rows were no guide to the others.
var errPresumed = errors.New("a later row has changed the types")

// Presume is [Type] for a consumer that can discard what it was given. It reads only the first rows, and
// Batches checks the others against them. If that ends without an error, the batches were those of Type
// and Notes is complete. After any error, of Presume or of Batches, the consumer starts over with Type.
func Presume(ctx context.Context, typing Typing, sources ...Source) (*Typed, error) {
	t := &Typed{Schema: &Schema{}, typing: typing, sources: sources, byID: map[string]int{}, presumed: true}
	for _, source := range sources[:min(len(sources), 1)] {
		if err := t.survey(ctx, source); err != nil {
			return nil, err
		}
	}
	if err := t.settle(); err != nil {
		return nil, err
	}
	for i, r := range t.readings {
		// Values that fit such a reading can change neither it nor what the column says about the others.
		g := &t.guesses[i]
		t.steady = append(t.steady, r.Type != Text && !g.prior.Fixed && (r.Style == Plain || len(g.possibleStyles()) == 1))
		if !t.steady[i] {
			*g = NewGuess(g.prior) // it is going to see the first rows again
		}
	}
	return t, nil
}

// watch observes those values of a batch that converting them does not check.
func (t *Typed) watch(b *Batch, places []int) {
	for at, place := range places {
		if place < len(t.steady) && !t.steady[place] {
			t.observe(&t.guesses[place], b, at)
		}
	}
}

// confirm gives an error unless the types are what was presumed.
func (t *Typed) confirm(reader Reader) error {
	readings := t.readings
	t.Notes = nil
	t.describe(reader)
	if err := t.settle(); err != nil {
		return err
	}
	if !slices.Equal(readings, t.readings) {
		return errPresumed
	}
	return nil
}
