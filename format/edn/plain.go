package edn

import scan "github.com/garner/garner/internal/jsonscan"

// inPlainName marks the bytes of a keyword that need no checking and no escape in JSON.
var inPlainName = func() (is [256]bool) {
	for c := '!'; c <= '~'; c++ {
		is[c] = classes[c] == inWord
	}
	return is
}()

// plainElements is the fast path: it transcodes keywords, strings and numbers that are spelled as
// in JSON, for as long as they follow each other on one line. It leaves all else, and every fault, to step.
func (t *transcoder) plainElements(in *collection) {
	if in.closer == 0 || in.discards > 0 || in.tagged || in.sorted || in.namespace != "" || t.newlines > 0 {
		return
	}
	d, i, out := t.Data, t.At, t.out
	for {
		for i < len(d) && (d[i] == ' ' || d[i] == ',') {
			i++
		}
		end, next := plainElement(d, i, in.wantsKey())
		if next == i {
			break
		}
		if in.isMap && !in.wantsKey() {
			out = append(out, ':')
		} else if in.count > 0 {
			out = append(out, ',')
		}
		start := len(out)
		if out = append(out, d[i:end]...); d[i] == ':' {
			out[start] = '"'
			out = append(out, '"')
		}
		in.count++
		i = next
	}
	t.At, t.out = i, out
}

// plainElement gives the end of what is to be copied of the element at i, and the place after it,
// which is i if it is not plain or may go on beyond d.
func plainElement(d []byte, i int, isKey bool) (end, next int) {
	switch c := scan.At(d, i); {
	case c == '"':
		if end = scan.Run(d, i+1); scan.At(d, end) == '"' {
			return end + 1, end + 1
		}
		return i, i
	case c == ':':
		for end = i + 1; end < len(d) && inPlainName[d[end]]; {
			end++
		}
		if next = end; end == i+1 {
			return i, i
		}
	case !isKey && (isDigit(c) || c == '-'):
		var fault scan.Fault
		if end, fault = scan.Number(d, i); fault != scan.OK {
			return i, i
		}
		if next = end; scan.At(d, end) == 'M' || scan.At(d, end) == 'N' {
			next++
		}
	default:
		return i, i
	}
	if classes[scan.At(d, next)] == inWord {
		return i, i
	}
	return end, next
}
