package layout

import (
	"testing"
	"time"

	"github.com/garner/garner/record"
)

var times = [][3]string{
	{"DD.MM.YYYY", " 1.2.2024 ", "2024-02-01T00:00:00Z"}, {"DD.MM.YYYY", "29.02.2023", ""}, {"DD.MM.YYYY", "01.02.24", ""},
	{"YYYYMMDD", "20240301", "2024-03-01T00:00:00Z"}, {"YYYYMMDD", "2024031", ""}, {"MM/YYYY", "13/2024", ""},
	{"ddd, D MMM YY [at] h:mm A", "Fri, 1 Dez 69 at 12:05 am", "1969-12-01T00:05:00Z"},
	{"YYYY-MM-DDTHH:mm:ss.SSSZ", "2024-03-01T10:00:00.25+01:30", "2024-03-01T08:30:00.25Z"},
	{"YYYY-MM-DD HH:mm:ss.S", "2024-03-01 10:00:00.123456789", ""}, {"D.M.YY H:mm:ss,S", "1.2.03 4:05:00,10", "2003-02-01T04:05:00.1Z"}, {"unix", "86400", "1970-01-02T00:00:00Z"}, {"unix", "999999999999", ""},
}

func TestTime(t *testing.T) {
	for _, c := range times {
		l, err := ParseTime(c[0])
		if err != nil {
			t.Fatal(err)
		}
		if got, fits := l.Read([]byte(c[1])); fits != (c[2] != "") || (fits && got.Format(time.RFC3339Nano) != c[2]) {
			t.Errorf("%q gives %v, %t", c, got, fits)
		}
	}
	for _, wrong := range []string{"", "DD.MM", "DD.mm.YYYY", "YYYY-MM-DD HH:MM", "YYYY MM [x", "%d.%m.%Y"} {
		if _, err := ParseTime(wrong); err == nil {
			t.Errorf("%q passes", wrong)
		}
	}
}

func TestNumber(t *testing.T) {
	for style, layouts := range map[record.Style][]string{
		record.Comma: {"1.234,56", "#.##0,00 €", "0,00", "1.234", "1 234,567", "0,000", "comma"},
		record.Point: {"$1,234.56", "1,234", "0.00", "1'234.5", "0"},
	} {
		for _, written := range layouts {
			if n, err := ParseNumber(written); err != nil || n.Style != style {
				t.Errorf("%q gives %v, %v", written, n, err)
			}
		}
	}
}

func FuzzTime(f *testing.F) {
	for _, c := range times {
		f.Add(c[0], c[1])
	}
	f.Fuzz(func(t *testing.T, written, text string) {
		_, _ = ParseNumber(written)
		if l, err := ParseTime(written); err == nil {
			if got, fits := l.Read([]byte(text)); fits && got.Nanosecond()%1000 != 0 {
				t.Errorf("%q gives %v, which no column holds", text, got)
			} else if fits && l.Kind != record.Instant {
				if plain, _ := l.AppendPlain(nil, []byte(text)); string(plain) != string(record.AppendTime(nil, l.Kind, got)) {
					t.Errorf("%q is spelled %s, but read as %v", text, plain, got)
				}
			}
		}
	})
}
