package btree

import "encoding/binary"

// kind is the first byte of a page.
type kind byte

const (
	indexInterior kind = 2
	tableInterior kind = 5
	indexLeaf     kind = 10
	tableLeaf     kind = 13
)

const (
	pointerSize = 2
	linkSize    = 4
	// minCellSize is the least room that SQLite takes a cell to have.
	minCellSize = 4
)

func (k kind) interior() bool { return k == indexInterior || k == tableInterior }

func (k kind) headerSize() int {
	if k.interior() {
		return 8 + linkSize
	}
	return 8
}

// node is a page that its parent has yet to list, with what stands between it and the next.
type node struct {
	page Twins
	// rowid is the greatest below a table's page.
	rowid int64
	// divider is the entry that follows an index's page, unless that is the last.
	divider []byte
}

// cell is what a page holds of a row or an entry. Each kind of page uses some of the fields.
type cell struct {
	child   Twins
	rowid   int64
	payload payload
}

// level writes neighbouring pages of one kind, from left to right.
type level struct {
	run
	kind kind
	// maxLocal and minLocal bound how much of a payload stays on its page.
	maxLocal, minLocal int
	// spare is the room that a page keeps for later entries.
	spare int

	// start is the offset of the open page, or -1. Its pointers grow up to low, and its cells down to high.
	start, low, high int
	nodes            []node
	// offsets holds where the last of the nodes, which are yet to be written, are in the run.
	offsets []int
	joined  []byte
}

func newLevel(f *File, k kind) *level {
	l := &level{file: f, kind: k, start: -1, maxLocal: f.pageSize - 35, minLocal: (f.pageSize-12)*32/255 - 23}
	if k == indexLeaf || k == indexInterior {
		// Full index pages would all be split by the next load.
		l.maxLocal, l.spare = (f.pageSize-12)*64/255-23, f.pageSize/10
	}
	return l
}

func (l *level) open() {
	if l.start < 0 {
		l.start = l.addPage()
		l.low, l.high = l.start+l.kind.headerSize(), l.start+l.file.pageSize
	}
}

// local gives how many bytes of a payload stay on its page.
func (l *level) local(size int) int {
	if size <= l.maxLocal {
		return size
	}
	if n := l.minLocal + (size-l.minLocal)%(l.file.pageSize-linkSize); n <= l.maxLocal {
		return n
	}
	return l.minLocal
}

func (l *level) cellSize(c *cell) (n int) {
	if l.kind.interior() {
		n += linkSize
	}
	if l.kind == tableLeaf || l.kind == tableInterior {
		n += varintSize(uint64(c.rowid))
	}
	if l.kind != tableInterior {
		size := c.payload.size()
		n += varintSize(uint64(size)) + l.local(size)
		if size > l.maxLocal {
			n += linkSize
		}
	}
	return max(n, minCellSize)
}

// room gives how large a cell the open page can take.
func (l *level) room() int { return l.high - l.low - pointerSize }

// put adds a cell of the given size to the open page.
func (l *level) put(c *cell, size int) {
	l.high -= size
	binary.BigEndian.PutUint16(l.data[l.low:], uint16(l.high-l.start))
	l.low += pointerSize
	clear(l.data[l.high:][:minCellSize])
	out := l.data[:l.high]
	if l.kind.interior() {
		l.children = append(l.children, childLink{len(out), c.child})
		out = out[:len(out)+linkSize]
	}
	total := c.payload.size()
	if l.kind != tableInterior {
		out = appendVarint(out, uint64(total))
	}
	if l.kind == tableLeaf || l.kind == tableInterior {
		out = appendVarint(out, uint64(c.rowid))
	}
	if total <= l.maxLocal {
		c.payload.appendTo(out)
		return
	}
	l.joined = c.payload.appendTo(l.joined[:0])
	local := l.local(total)
	l.addOverflow(len(append(out, l.joined[:local]...)), l.joined[local:])
}

// close ends the open page. after is the cell that comes between it and the next, and goes up a level.
func (l *level) close(after *cell) error {
	header := l.data[l.start:][:l.kind.headerSize()]
	clear(header)
	header[0] = byte(l.kind)
	binary.BigEndian.PutUint16(header[3:], uint16((l.low-l.start-len(header))/pointerSize))
	binary.BigEndian.PutUint16(header[5:], uint16(l.high-l.start)) // 0 stands for 65536
	if l.kind.interior() {
		l.children = append(l.children, childLink{l.start + len(header) - linkSize, after.child})
	}
	clear(l.data[l.low:l.high])
	l.nodes = append(l.nodes, node{rowid: after.rowid, divider: after.payload.appendTo(nil)})
	l.offsets = append(l.offsets, l.start)
	l.start = -1
	if len(l.data) < runBytes {
		return nil
	}
	return l.write()
}

// write writes the closed pages, and numbers their nodes.
func (l *level) write() error {
	if len(l.offsets) == 0 {
		return nil
	}
	numbers, err := l.flush()
	if err != nil {
		return err
	}
	for i, offset := range l.offsets {
		l.nodes[len(l.nodes)-len(l.offsets)+i].page = numbers(offset)
	}
	l.offsets = l.offsets[:0]
	return nil
}

// pack fills pages with count cells, of which one goes up after each page, the last cell after the last.
// It is for all kinds but table leaves, whose rows stay where they are.
func (l *level) pack(count int, cellAt func(i int) *cell) ([]node, error) {
	maxCellSize := l.maxLocal + 3*linkSize + pointerSize
	if l.kind == tableInterior {
		maxCellSize = linkSize + 9 + pointerSize
	}
	for i := range count {
		l.open()
		c := cellAt(i)
		size := l.cellSize(c)
		var goesUp bool
		switch count - 1 - i {
		case 0:
			goesUp = true
		case 1:
			// If this one went up, the last page would be empty.
		case 2:
			goesUp = l.room()-size < maxCellSize // so that the next is sure to fit
		default:
			goesUp = l.room()-size < l.spare
		}
		if !goesUp {
			l.put(c, size)
		} else if err := l.close(c); err != nil {
			return nil, err
		}
	}
	return l.nodes, l.write()
}

// root writes the levels above nodes, and gives the page at the top.
func (f *File) root(k kind, nodes []node) (Twins, error) {
	for len(nodes) > 1 {
		var c cell
		above, err := newLevel(f, k).pack(len(nodes), func(i int) *cell {
			c = cell{child: nodes[i].page, rowid: nodes[i].rowid, payload: payload{head: nodes[i].divider}}
			return &c
		})
		if err != nil {
			return Twins{}, err
		}
		nodes = above
	}
	return nodes[0].page, nil
}
