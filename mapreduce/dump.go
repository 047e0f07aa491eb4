package mapreduce

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/format"
	"github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/mapreduce/internal/keys"
	"github.com/garner/garner/mapreduce/internal/shuffle"
	"github.com/garner/garner/record"
)

const manifestKey = "manifest.json"

// manifest is written after the partitions of a dump, so that an unfinished one is never loaded.
type manifest struct {
	// Checksums holds the XXH3 of each partition's file.
	Checksums []string `json:"xxh3"`
}

func checksum(sum uint64) string { return fmt.Sprintf("%016x", sum) }

func chunkKey(partition int) string { return fmt.Sprintf("%d/chunk.json", partition) }

// partitionOf gives the number of the folder that a key is in, or -1.
func partitionOf(key string) int {
	folder, _, nested := strings.Cut(key, "/")
	if n, err := strconv.Atoi(folder); nested && err == nil && n >= 0 && strconv.Itoa(n) == folder {
		return n
	}
	return -1
}

// Dump writes each partition to PARTITION/chunk.json in a folder, byte for byte as kraps does, then
// writes manifest.json, and passes the pairs on. It refuses a key that a float64 would alter.
func Dump[K, V any](job Job[K, V], folder *blob.Store, options ...Option) Job[K, V] {
	n := &node{name: "dump", folder: folder, passes: true}
	if isBinary[K]() || folder == nil {
		n.mistake = errors.New("it needs a folder, and keys that are not binary")
	}
	n.work = func(a *attempt) error {
		pairs, err := a.sorted(job.last)
		if err != nil {
			return err
		}
		// Every attempt writes the same bytes, so it does not matter which is last.
		return folder.Put(a.ctx, chunkKey(a.Partition), func(w io.Writer) error {
			hash := xxh3.New()
			err := writeLines[V](io.MultiWriter(w, hash), pairs)
			a.receipt.ID = hash.Sum64()
			return err
		})
	}
	n.seal = func(ctx context.Context, receipts []Receipt) error { return sealDump(ctx, folder, receipts) }
	return extend[K, V](job, n, options)
}

func writeLines[V any](to io.Writer, pairs shuffle.Cursor) error {
	w, decode := bufio.NewWriterSize(to, 64<<10), valueCodec[V]().decode
	var line, exact []byte
	err := shuffle.Each(pairs, func(key, data []byte) error {
		line, exact = keys.ToJavaScript(append(line[:0], '['), key), keys.ToJSON(exact[:0], key)
		if !bytes.Equal(line[1:], exact) {
			return Permanent(fmt.Errorf("the key %s would be read from a dump as %s: make it a string", exact, line[1:]))
		}
		var text []byte
		value, err := decode(data)
		if err == nil {
			text, err = toJSON(value)
		}
		if err == nil {
			line, err = keys.Compact(append(line, ','), text)
		}
		if err != nil {
			return Permanent(fmt.Errorf("the value of the key %s: %w", exact, err))
		}
		line = append(line, "]\n"...)
		_, err = w.Write(line)
		return err
	})
	if err != nil {
		return err
	}
	return w.Flush()
}

func sealDump(ctx context.Context, folder *blob.Store, receipts []Receipt) error {
	files, err := folder.List(ctx, "")
	if err != nil {
		return err
	}
	for _, file := range files {
		// An earlier dump may have had more partitions.
		if p := partitionOf(file.Key); p >= len(receipts) && file.Key == chunkKey(p) {
			if err := folder.Delete(ctx, file.Key); err != nil {
				return err
			}
		}
	}
	var m manifest
	for _, receipt := range receipts {
		m.Checksums = append(m.Checksums, checksum(receipt.ID))
	}
	return putJSON(ctx, folder, manifestKey, m)
}

// Load starts a job with the pairs of a dump that has the given number of partitions, and by default
// keeps that number. It fails if one is missing or extra, or differs from the manifest, if there is one.
func Load[K, V any](folder *blob.Store, partitions int, options ...Option) Job[K, V] {
	d := &dump{folder: folder, partitions: partitions}
	n := &node{name: "load", folder: folder, tasks: partitions, shuffles: true, work: func(a *attempt) error {
		files, err := d.download(a)
		if err != nil {
			return err
		}
		out := a.newLane()
		for i, file := range files {
			if err := readLines[K, V](file, out); err != nil {
				return record.InSource(folder.Name(d.keys[a.Partition][i]), err)
			}
		}
		return nil
	}}
	if isBinary[K]() || folder == nil {
		n.mistake = errors.New("it needs a folder, and keys that are not binary")
	}
	return source[K, V](n, append([]Option{Partitions(partitions)}, options...))
}

// dump is a folder that is being loaded. Each process lists it once.
type dump struct {
	folder     *blob.Store
	partitions int

	mu       sync.Mutex
	keys     [][]string
	manifest *manifest
}

func (d *dump) list(ctx context.Context) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.keys != nil {
		return nil
	}
	files, err := d.folder.List(ctx, "")
	if err != nil {
		return err
	}
	found := make([][]string, d.partitions)
	for _, file := range files {
		switch p := partitionOf(file.Key); {
		case file.Key == manifestKey:
			if err := getJSON(ctx, d.folder, manifestKey, &d.manifest); err != nil {
				return err
			}
		case p >= d.partitions:
			return d.faultf("has more than %d partitions", d.partitions)
		case p >= 0:
			found[p] = append(found[p], file.Key)
		}
	}
	if gap := slices.IndexFunc(found, func(keys []string) bool { return keys == nil }); gap >= 0 {
		return d.faultf("has no partition %d", gap)
	}
	if d.manifest != nil && len(d.manifest.Checksums) != d.partitions {
		return d.faultf("was written with %d partitions, not %d", len(d.manifest.Checksums), d.partitions)
	}
	d.keys = found
	return nil
}

func (d *dump) faultf(format string, args ...any) error {
	return Permanent(fmt.Errorf("the dump in %s %s", d.folder.Name(""), fmt.Sprintf(format, args...)))
}

func (d *dump) download(a *attempt) ([]*shuffle.File, error) {
	if err := d.list(a.ctx); err != nil {
		return nil, err
	}
	files := make([]*shuffle.File, len(d.keys[a.Partition]))
	transfers, ctx := errgroup.WithContext(a.ctx)
	transfers.SetLimit(a.run.engine.settings.Transfers)
	for i, key := range d.keys[a.Partition] {
		transfers.Go(func() (err error) {
			files[i], err = download(ctx, &a.scratch, d.folder, key, 0, -1)
			return err
		})
	}
	if err := transfers.Wait(); err != nil || d.manifest == nil {
		return files, err
	}
	hash := xxh3.New()
	if _, err := io.Copy(hash, io.NewSectionReader(files[0], 0, files[0].Size())); err != nil {
		return nil, err
	}
	if len(files) > 1 || checksum(hash.Sum64()) != d.manifest.Checksums[a.Partition] {
		return nil, d.faultf("differs from its manifest in partition %d: it was changed, or a later dump was not finished", a.Partition)
	}
	return files, nil
}

func readLines[K, V any](file *shuffle.File, out *lane) error {
	lines, emit := bufio.NewScanner(io.NewSectionReader(file, 0, file.Size())), emitter[K, V](out)
	lines.Buffer(make([]byte, min(file.Size()+1, 64<<10)), shuffle.MaxPairBytes)
	for line := int64(1); lines.Scan() && out.Err() == nil; line++ {
		key, value, err := parseLine[K, V](lines.Bytes())
		if err != nil {
			return &record.Error{Line: line, Reason: err.Error()}
		}
		emit(key, value)
	}
	return errors.Join(lines.Err(), out.Err())
}

func parseLine[K, V any](line []byte) (key K, value V, err error) {
	var pair []json.RawMessage
	if _, fault := jsonscan.Value(line, jsonscan.Space(line, 0), format.MaxDepth); fault != jsonscan.OK ||
		json.Unmarshal(line, &pair) != nil || len(pair) != 2 {
		return key, value, fmt.Errorf("%q is not a [key,value] pair in JSON", record.Shorten(string(line)))
	}
	if key, err = fromJSON[K](pair[0]); err == nil {
		value, err = fromJSON[V](pair[1])
	}
	return key, value, err
}
