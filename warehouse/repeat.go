package warehouse

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/garner/garner/record"
)

// lastLoad is what a load with SkipRepeat leaves behind, so that the next can tell whether it would do the same.
type lastLoad struct {
	Mode     string            `json:"mode"`
	LastSeq  int64             `json:"last_seq"`
	Versions map[string]string `json:"versions"`
}

// modeOf sums up the options that decide what a load does, beyond those of configOf.
func modeOf(o *LoadOptions) string { return fmt.Sprint(o.Snapshot, o.Append, o.MaxRejects) }

// repeatable gives the versions of the sources with which a load would change nothing, or nil.
func repeatable(ctx context.Context, s Session, t *table, o *LoadOptions) (map[string]string, error) {
	sameKey := len(o.Key) == 0 || slices.EqualFunc(o.Key, t.Key, func(name string, at int) bool { return t.lookUp(name) == at })
	byName, err := positions(ctx, s, t, o, repeatCursor)
	var last lastLoad
	if err != nil || json.Unmarshal([]byte(byName[""]), &last) != nil || !sameKey || last.Mode != modeOf(o) || last.LastSeq != t.LastSeq {
		return nil, err
	}
	foreign, err := queryInt(ctx, s, `SELECT max("_seq") FROM `+s.Name(t.History)+` WHERE "_seq" > ?`, ints(t.LastSeq)...)
	if err != nil || foreign > 0 {
		return nil, err
	}
	return last.Versions, nil
}

// isRepeat reports whether the load may be skipped. If not, it has the versions saved with the cursors.
func (l *load) isRepeat(ctx context.Context, sources []record.Source) (bool, error) {
	versions := map[string]string{}
	for _, source := range sources {
		if source.Version == nil {
			return false, nil
		}
		version, err := source.Version(ctx)
		if err != nil {
			return false, record.InSource(source.Name, err)
		}
		versions[source.Name] = version
	}
	if len(versions) < len(sources) {
		return false, nil
	}
	if l.exists && !l.Reload {
		if was, err := repeatable(ctx, l.tx, l.table, l.LoadOptions); err != nil || maps.Equal(was, versions) {
			return err == nil, err
		}
	}
	l.versions = versions
	return false, nil
}

func (l *load) repeatCursor() cursor {
	position, _ := json.Marshal(lastLoad{modeOf(l.LoadOptions), l.table.LastSeq, l.versions}) // it holds nothing that can fail
	return cursor{kind: repeatCursor, position: string(position)}
}
