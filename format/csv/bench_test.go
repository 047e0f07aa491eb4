package csv_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/garner/garner/record"
)

// orders is a file of mixed cells, in which quote surrounds those that do not need it.
func orders(quote string) string {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	var file strings.Builder
	file.WriteString("id,ref,customer,city,status,quantity,price,discount,paid,shipped,created,note\n")
	line := strings.ReplaceAll("'%d','%036x','%s','%s','%s','%d','%.2f','%s','%s','2024-05-05','2024-05-01 19:32:23',%s\n", "'", quote)
	for id := range 100_000 {
		fmt.Fprintf(&file, line, id, random.Uint64(), pick("Søren Müller", "Ann Kim", "François Rossi"), pick("Zürich", "東京", "New York", "Oslo"),
			pick("new", "shipped"), random.IntN(500), random.Float64()*9000, pick("", "0.25"), pick("true", "false"),
			pick("", "call", "gift wrap", "leave at the back gate", `"ring twice, thanks"`))
	}
	return file.String()
}

func BenchmarkSplitter(b *testing.B) {
	for name, file := range map[string]string{"plain": orders(""), "quoted": orders(`"`)} {
		for _, work := range []string{"cut", "skip", "parse"} {
			b.Run(name+"/"+work, func(b *testing.B) {
				var chunk record.Chunk
				var batch record.Batch
				b.SetBytes(int64(len(file)))
				for b.Loop() {
					r := open(b, file)
					for r.Cut(&chunk) == nil {
						if work != "cut" {
							_ = r.NewParser().Parse(&chunk, &batch, func([]byte) bool { return work == "skip" })
						}
					}
				}
			})
		}
	}
}
