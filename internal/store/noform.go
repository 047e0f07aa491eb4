package store

import (
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/warehouse"
)

func (s *Store) form(*Table, *warehouse.Table, pipeline.ServedTable, User) (*Form, error) {
	return nil, nil
}
