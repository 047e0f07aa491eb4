// Package builtin lists the formats, databases, sources, steps and sinks that come with garner.
// Importing it links them all.
package builtin

//go:generate go run ./internal/reference ../..

import (
	"github.com/garner/garner/blob/s3"
	"github.com/garner/garner/connector/file"
	"github.com/garner/garner/format/csv"
	"github.com/garner/garner/format/edn"
	"github.com/garner/garner/format/html"
	"github.com/garner/garner/format/json"
	"github.com/garner/garner/format/parquet"
	"github.com/garner/garner/format/xlsx"
	"github.com/garner/garner/format/xml"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/pipeline/bus"
	"github.com/garner/garner/warehouse/mysql"
	"github.com/garner/garner/warehouse/postgres"
	"github.com/garner/garner/warehouse/sqlite"
)

// Registry gives a new registry that holds all of them. The caller may add to it.
func Registry() *pipeline.Registry {
	r := &pipeline.Registry{
		Formats: file.Formats{
			csv.Format,
			csv.TSV,
			json.Format,
			json.Lines,
			xml.Format,
			xlsx.Format,
			edn.Format,
			parquet.Format,
			html.Format,
		},
		Stores:   file.Stores{"s3": s3.Open},
		Dialects: addresses().Dialects,
	}
	r.Sources = map[string]pipeline.Definition[pipeline.Source]{
		"amqp":  pipeline.Define(FromAMQP),
		"file":  pipeline.Define(r.FromFile),
		"mail":  pipeline.Define(FromMail(r)),
		"table": pipeline.Define(pipeline.FromTable),
		"sql":   pipeline.Define(FromSQL),
		"rest":  pipeline.Define(FromREST),
		"web":   pipeline.Define(FromWeb),
	}
	r.Steps = MappingSteps(nil)
	r.Steps["aggregate"], r.Steps["join"], r.Steps["sort"] = pipeline.Define(Aggregate), pipeline.Define(Join), pipeline.Define(Sort)
	r.Steps["resources"] = bus.Step(nil)
	r.Sinks = map[string]pipeline.Definition[pipeline.Sink]{
		"file":   pipeline.Define(r.IntoFile),
		"table":  pipeline.Define(pipeline.IntoTable),
		"sql":    pipeline.Define(IntoSQL),
		"prefix": pipeline.Define(intoPrefix),
	}
	addLinked(r)
	return r
}

// addresses gives a registry that knows only the databases.
func addresses() *pipeline.Registry {
	return &pipeline.Registry{Dialects: map[string]pipeline.OpenFunc{
		"":           sqlite.Open,
		"postgres":   postgres.Open,
		"postgresql": postgres.Open,
		"mysql":      mysql.Open,
	}}
}
