package postgres

import (
	"context"

	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
	"github.com/garner/garner/warehouse/internal/sqltext"
)

// Ask implements warehouse.Live.
func (d *dialect) Ask(ctx context.Context, sql string, types []record.Kind, args []record.Value, visit func([]record.Value) error) error {
	return d.askers.Ask(ctx, sql, types, args, visit)
}

// Syntax implements warehouse.Live.
func (*dialect) Syntax() *warehouse.Syntax {
	return &warehouse.Syntax{
		NullsClause: true, PlansExists: true, TextType: "text",
		Holds:      func(v record.Value) bool { return storable(v, false) == nil },
		Comparable: func(expression string, _ record.Kind) string { return expression },
		Like: func(expression string, pattern warehouse.Pattern) (string, []record.Value) {
			if pattern.Blind {
				expression = "upper(" + expression + ` COLLATE "C")`
			}
			return sqltext.Like(expression, pattern, true)
		},
	}
}
