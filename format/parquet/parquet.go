// Package parquet reads and writes Apache Parquet.
//
// Structs flatten into fields, lists and maps become JSON, and all other values keep their kinds.
package parquet

import (
	"github.com/garner/garner/format"
)

// Format is Parquet.
var Format = format.Format{Name: "parquet", Extensions: []string{".parquet"}, NewReader: newReader, NewWriter: newWriter}

// typesKey names the metadata in which the writer lists its columns' types, with commas between.
const typesKey = "garner.types"
