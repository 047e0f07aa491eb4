package mysqlconn

import (
	"slices"
	"strings"

	"github.com/garner/garner/internal/sqlconn"
)

var queryWords = []string{"SELECT", "WITH", "VALUES", "TABLE", "SHOW", "EXPLAIN", "DESCRIBE", "DESC"}

// CheckQuery refuses what a read-only transaction would let through: statements that end the
// transaction or change settings, and SELECT INTO, which writes files. It reads the statement as
// this package's connections do, and refuses comments that the server would run.
func CheckQuery(statement string) error {
	started, ended := false, false
	for rest := statement; rest != ""; {
		var token string
		token, rest = cutToken(rest)
		switch {
		case strings.HasPrefix(token, "/*!"), strings.HasPrefix(token, "/*M!"):
			return sqlconn.ErrNotAQuery
		case token[0] <= ' ', token[0] == '#', strings.HasPrefix(token, "--"), strings.HasPrefix(token, "/*"):
		case token == ";":
			ended = true
		case ended, strings.EqualFold(token, "INTO"), strings.EqualFold(token, "OUTFILE"), strings.EqualFold(token, "DUMPFILE"):
			return sqlconn.ErrNotAQuery
		case !started && token != "(":
			if started = slices.Contains(queryWords, strings.ToUpper(token)); !started {
				return sqlconn.ErrNotAQuery
			}
		}
	}
	if !started {
		return sqlconn.ErrNotAQuery
	}
	return nil
}

// cutToken takes a word, a quotation, a comment or else one byte from text, which is not empty.
func cutToken(text string) (token, rest string) {
	through := func(from int, end string) int {
		if at := strings.Index(text[from:], end); at >= 0 {
			return from + at + len(end)
		}
		return len(text)
	}
	size := 1
	switch c := text[0]; {
	case c == '\'' || c == '"' || c == '`':
		size = through(1, text[:1])
	case c == '#' || strings.HasPrefix(text, "--") && (len(text) == 2 || text[2] <= ' '):
		size = through(1, "\n")
	case strings.HasPrefix(text, "/*"):
		size = through(2, "*/")
	case isWordByte(c):
		for size < len(text) && isWordByte(text[size]) {
			size++
		}
	}
	return text[:size], text[size:]
}

func isWordByte(c byte) bool {
	return (c|0x20)-'a' < 26 || c-'0' < 10 || c == '_' || c == '$' || c >= 0x80
}
