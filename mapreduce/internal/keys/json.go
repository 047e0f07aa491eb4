package keys

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"

	"github.com/garner/garner/internal/jsonscan"
	"github.com/garner/garner/record"
)

var errExponent = errors.New("a number's exponent is out of range")

// FromJSON appends the key that a valid JSON text stands for.
func FromJSON(dst, text []byte) ([]byte, error) {
	for i := 0; i < len(text); {
		var err error
		end := tokenEnd(text, i)
		switch token := text[i:end]; token[0] {
		case ' ', '\t', '\r', '\n', ',':
		case '{':
			return dst, errors.New("a key cannot be an object: use an array")
		case '[':
			dst = append(dst, tagArray)
		case ']':
			dst = append(dst, tagEnd)
		case 'n':
			dst = append(dst, tagNull)
		case 'f':
			dst = append(dst, tagFalse)
		case 't':
			dst = append(dst, tagTrue)
		case '"':
			dst, err = AppendString(dst, Unquote(make([]byte, 0, 64), token))
		default:
			var ok bool
			if dst, ok = AppendNumber(dst, token); !ok {
				err = errExponent
			}
		}
		if i = end; err != nil {
			return dst, err
		}
	}
	return dst, nil
}

func tokenEnd(text []byte, i int) int {
	if c := text[i]; c == '[' || c == '{' {
		return i + 1
	}
	end, _ := jsonscan.Value(text, i, 0)
	return max(end, i+1)
}

// ToJSON appends a key as JSON, with all of its digits.
func ToJSON(dst, key []byte) []byte { return toJSON(dst, key, false) }

// ToJavaScript appends a key as JSON.stringify writes it, which rounds numbers to float64.
func ToJavaScript(dst, key []byte) []byte { return toJSON(dst, key, true) }

var words = [...]string{tagEnd: "]", tagNull: "null", tagFalse: "false", tagTrue: "true", tagArray: "["}

func toJSON(dst, key []byte, round bool) []byte {
	for first := true; len(key) > 0; {
		tag := key[0]
		if !first && tag != tagEnd {
			dst = append(dst, ',')
		}
		switch start := len(dst); {
		case tag == tagString:
			var text []byte
			text, key = CutString(make([]byte, 0, 64), key)
			dst, _ = Quote(dst, text) // it was checked on its way in
		case IsNumber(key):
			if dst, key = CutNumber(dst, key, false); round {
				dst = roundNumber(dst, start)
			}
		default:
			dst, key = append(dst, words[tag]...), key[1:]
		}
		first = tag == tagArray
	}
	return dst
}

// roundNumber replaces the number from start on by the nearest float64.
func roundNumber(dst []byte, start int) []byte {
	if len(dst)-start <= 15 && bytes.IndexByte(dst[start:], 'e') < 0 {
		return dst
	}
	f, err := strconv.ParseFloat(string(dst[start:]), 64)
	if err != nil {
		return append(dst[:start], "null"...)
	}
	dst, _ = respell(dst[:start], strconv.AppendFloat(make([]byte, 0, 32), f, 'e', -1, 64))
	return dst
}

func respell(dst, number []byte) ([]byte, error) {
	key, ok := AppendNumber(make([]byte, 0, 32), number)
	if !ok {
		return dst, errExponent
	}
	dst, _ = CutNumber(dst, key, false)
	return dst, nil
}

// Compact appends a valid JSON text as JSON.stringify spells it, but keeps all digits and the order of members.
func Compact(dst, text []byte) (_ []byte, err error) {
	for i := 0; i < len(text) && err == nil; {
		end := tokenEnd(text, i)
		switch token := text[i:end]; {
		case token[0] == '"':
			dst, err = Quote(dst, Unquote(make([]byte, 0, 64), token))
		case token[0] == '-' || token[0]-'0' <= 9:
			dst, err = respell(dst, token)
		case token[0] > ' ':
			dst = append(dst, token...)
		}
		i = end
	}
	return dst, err
}

// Unquote appends what a valid JSON string stands for.
func Unquote(dst, quoted []byte) []byte {
	for i := 1; ; {
		var fault jsonscan.Fault
		if dst, i, fault = jsonscan.AppendString(dst, quoted, i); fault != jsonscan.Surrogate {
			return dst
		}
		half, _ := strconv.ParseUint(string(quoted[i+2:i+6]), 16, 16)
		dst, i = appendRune(dst, rune(half)), i+6
	}
}

// Quote appends text as JSON.stringify does.
func Quote(dst, text []byte) ([]byte, error) {
	dst = append(dst, '"')
	for {
		end := jsonscan.Run(text, 0)
		if dst, text = append(dst, text[:end]...), text[end:]; len(text) == 0 {
			return append(dst, '"'), nil
		}
		r, size := decodeRune(text)
		switch {
		case size == 0:
			return dst, errEncoding
		case utf16.IsSurrogate(r):
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			escaped := record.AppendJSONString(make([]byte, 0, 8), text[:size])
			dst = append(dst, escaped[1:len(escaped)-1]...)
		}
		text = text[size:]
	}
}
