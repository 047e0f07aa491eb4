package warehouse

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/garner/garner/record"
)

// An encoded key compares, byte by byte, as the key does. Numbers take eight bytes. Text that
// is not the key's last part has 0xFF after each zero byte, and ends in a zero and a one.

const signBit = 1 << 63

func appendIntKey(dst []byte, n int64) []byte {
	return binary.BigEndian.AppendUint64(dst, uint64(n)^signBit)
}

func intKey(key []byte) int64 { return int64(binary.BigEndian.Uint64(key) ^ signBit) }

// appendKey encodes the cells of a row that are at the given positions.
func appendKey(dst []byte, row []record.Value, positions []int) []byte {
	for i, at := range positions {
		switch v := row[at]; {
		case v.Kind == record.Int:
			dst = appendIntKey(dst, v.Int())
		case v.Kind == record.Decimal || v.Kind == record.Float:
			bits := math.Float64bits(v.Float())
			dst = binary.BigEndian.AppendUint64(dst, bits^(uint64(int64(bits)>>63)|signBit))
		case i == len(positions)-1:
			dst = append(dst, v.Data...)
		default:
			for _, c := range v.Data {
				if dst = append(dst, c); c == 0 {
					dst = append(dst, 0xFF)
				}
			}
			dst = append(dst, 0, 1)
		}
	}
	return dst
}

// firstPositions gives the positions for a row that holds just a key.
func firstPositions(count int) []int {
	positions := make([]int, count)
	for i := range positions {
		positions[i] = i
	}
	return positions
}

// decodeKey fills parts from an encoded key whose columns have the given types.
func decodeKey(parts []KeyPart, types []record.Kind, key []byte) {
	for i, kind := range types {
		part := &parts[i]
		part.Data = part.Data[:0]
		switch {
		case kind == record.Int:
			part.Int, key = intKey(key), key[8:]
		case kind == record.Decimal || kind == record.Float:
			bits := binary.BigEndian.Uint64(key)
			part.Float, key = math.Float64frombits(bits^(uint64(int64(^bits)>>63)|signBit)), key[8:]
		case i == len(types)-1:
			part.Data = append(part.Data, key...)
		default:
			for more := true; more; {
				end := bytes.IndexByte(key, 0)
				part.Data = append(part.Data, key[:end]...)
				if more = key[end+1] == 0xFF; more {
					part.Data = append(part.Data, 0)
				}
				key = key[end+2:]
			}
		}
		switch spelled := (record.Value{Data: part.Data}); kind {
		case record.Bool:
			if part.Int = 0; spelled.Bool() {
				part.Int = 1
			}
		case record.Bytes:
			part.Data = spelled.AppendRaw(nil)
		}
	}
}

// keyValues gives decoded parts as canonical values.
func keyValues(row []record.Value, parts []KeyPart, types []record.Kind, b *record.Batch) {
	for i, kind := range types {
		switch part := parts[i]; kind {
		case record.Int:
			row[i] = takeInt(b, part.Int)
		case record.Decimal:
			row[i] = b.Take(kind, record.AppendDecimal(b.Buffer, part.Float))
		case record.Float:
			row[i] = b.Take(kind, record.AppendFloat(b.Buffer, part.Float))
		case record.Bytes:
			row[i] = b.Take(kind, record.AppendBytes(b.Buffer, part.Data))
		default:
			row[i] = b.Keep(kind, part.Data)
		}
	}
}
