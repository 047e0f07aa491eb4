package mapping

import (
	"context"

	"github.com/garner/garner/record"
)

// Apply implements [Step].
func (s Map) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, s, in)
}

// Apply implements [Step].
func (s Set) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, s, in)
}

// Apply implements [Step].
func (s Drop) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, s, in)
}

// Apply implements [Step].
func (s Filter) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, s, in)
}

// Apply implements [Step].
func (s Check) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, s, in)
}

// Apply implements [Step].
func (s Distinct) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, s, in)
}

// Apply implements [Step].
func (s Explode) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, s, in)
}

// Apply implements [Step].
func (s Lookup) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, s, in)
}

// Apply implements [Step].
func (s Fingerprint) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, s, in)
}

// Apply implements [Step].
func (s Func) Apply(ctx context.Context, env Env, in record.Source) (record.Source, error) {
	return applyOne(ctx, env, s, in)
}
