package mapping

import (
	"context"

	"github.com/garner/garner/record"
)

// Apply implements [Step].
func (m Map) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, m, in)
}

// Apply implements [Step].
func (s Set) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, s, in)
}

// Apply implements [Step].
func (d Drop) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, d, in)
}

// Apply implements [Step].
func (f Filter) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, f, in)
}

// Apply implements [Step].
func (c Check) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, c, in)
}

// Apply implements [Step].
func (d Distinct) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, d, in)
}

// Apply implements [Step].
func (e Explode) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, e, in)
}

// Apply implements [Step].
func (l Lookup) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, l, in)
}

// Apply implements [Step].
func (f Fingerprint) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, f, in)
}
