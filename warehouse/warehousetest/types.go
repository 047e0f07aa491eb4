package warehousetest

import (
	"strings"

	"github.com/garner/garner/record"
)

func typed(name string, kind record.Kind) options {
	return options{Types: map[string]record.Kind{name: kind}}
}

var typeScenarios = []scenario{
	{"every type comes back", func(b *bench) {
		const doc = `{"id":-9223372036854775808,"b":true,"d":-0.000000012345,"f":1.5e300,"day":"0001-01-01",` +
			`"ts":"9999-12-31 23:59:59.999999","at":"2024-01-01T01:30:00.5+05:30","s":"a'\"\\ \t🍁","j":[{"z":1.50,"a":9007199254740993}],"e":null}`
		b.load("+1", byID, doc)
		b.equal("types", b.types(), "id:int b:bool d:decimal f:float day:date ts:timestamp at:instant s:text j:json e:empty")
		b.current("-9223372036854775808|true|-0.000000012345|1.5e+300|0001-01-01|9999-12-31T23:59:59.999999|" +
			"2023-12-31T20:00:00.5Z|a'\"\\ \t🍁|[{\"a\":9007199254740993,\"z\":1.5}]|")
		// With a column left out the hashes differ, so the stored values themselves are compared.
		b.load("=1", options{Missing: "keep"}, strings.Replace(doc, `"b":true,`, "", 1))
	}},
	{"a late value decides the type", func(b *bench) {
		b.load("+30001", byID, "id,n,x,day\n"+numbered(1, 30000, "%d,1.50,7,01/02/2024")+"30001,n/a,7.5,25/12/2024\n")
		b.equal("types", b.types(), "id:int n:text x:decimal day:date")
		b.equal("the first row", strings.SplitN(b.rows(b.at("1")), "\n", 2)[0], "1|1.50|7|2024-02-01")
	}},
	{"late fields keep their order", func(b *bench) {
		b.load("+40002", byID, numbered(1, 20000, `{"id":%d,"site":null}`)+`{"id":0,"z":1,"site":{"town":"x"}}`+"\n"+
			numbered(20001, 40000, `{"id":%d,"site":{}}`)+`{"id":-1,"a":"2024-01-01","z":2.5}`)
		b.equal("types", b.types(), "id:int z:decimal site_town:text a:date")
	}},
	{"widening is no change", func(b *bench) {
		b.load("+2", byID, "id,price,day,ok\n1.0,2.50,28.03.2024,TRUE\n2.0,3,01.04.2024,false\n")
		const wider = "id,price,day,ok\n1.0,2.50,28.03.2024,TRUE\n2.0,3,01.04.2024,false\nX,n/a,soon,maybe\n"
		b.noted(b.load("+1 =2", options{Snapshot: true}, wider), "price (decimal to text)")
		b.load("=3", options{Snapshot: true}, wider)
		b.current("1|2.5|2024-03-28|true", "2|3|2024-04-01|false", "X|n/a|soon|maybe")
		b.load("~1", options{}, "id,price\n1,2.60\n")
		b.load("~1", options{}, "id,price\n1,2.6\n")
	}},
	{"every type widens", func(b *bench) {
		const first = `{"id":1,"i":-7,"big":1000000000000000000,"d":0.000000001,"w":3,"f":1e300,"b":true,"j":[1],"day":"2024-02-29","e":null}` + "\n" +
			`{"id":2,"d":3.0,"f":0.1,"b":false}` + "\n"
		b.load("+2", byID, first)
		b.load("+1 =2", byID, first+`{"id":3,"i":"x","big":0.5,"d":"x","w":0.5,"f":"x","b":"x","j":"x","day":"x","e":5,"new":1}`)
		b.equal("types", b.types(), "id:int i:text big:decimal d:text w:decimal f:text b:text j:text day:text e:int new:int")
		b.current("1|-7|1000000000000000000|0.000000001|3|1e+300|true|[1]|2024-02-29||", "2|||3||0.1|false||||", "3|x|0.5|x|0.5|x|x|x|x|5|1")
		b.query("SELECT id FROM t_history WHERE i = '-7' AND d = '0.000000001' AND w / 2 = 1.5 AND b = 'true' OR e + 1 = 6 ORDER BY id", "1", "3")
	}},
	{"widening is no change without a key", func(b *bench) {
		b.load("+3", options{}, "price,day\n2.50,2024-01-01\n2.50,2024-01-01\n3,2024-01-02\n")
		b.load("+1 =3", options{}, "price,day\n2.50,2024-01-01\n2.50,2024-01-01\n3,2024-01-02\nn/a,2024-01-03 10:00\n")
		b.current("2.5|2024-01-01T00:00:00", "2.5|2024-01-01T00:00:00", "3|2024-01-02T00:00:00", "n/a|2024-01-03T10:00:00")
	}},
	{"a stored long integer keeps a column from decimals", func(b *bench) {
		b.load("+1", byID, "id,n\n1,9007199254740993\n")
		b.load("+1", byID, "id,n\n2,0.50\n")
		b.current("1|9007199254740993", "2|0.50")
	}},
	{"keys that would become equal are text", func(b *bench) {
		b.load("+3", byID, "id,v\n12,a\n12.0,b\n3,c\n")
		b.current("12|a", "12.0|b", "3|c")
	}},
	{"keys are compared exactly", func(b *bench) {
		long := strings.Repeat("k", 600)
		text := "id,v\na,1\nA,2\na ,3\ná,4\n" + long + "1,5\n" + long + "2,6\n"
		b.load("+6", byID, text)
		b.load("~1", byID, "id,v\nA,7\n")
		b.load("~1 =5", byID, text)
	}},
	{"number style is remembered", func(b *bench) {
		b.noted(b.load("+1", byID, "id;n\n1;7,5\n"), "decimal commas")
		b.load("+2", byID, "id;n\n2;1.234\n3;1,234\n")
		b.current("1|7.5", "2|1234", "3|1.2340")
		b.load("=1", byID, "id,n\n3,1.2340\n")
	}},
	{"a named type narrows and holds", func(b *bench) {
		b.load("+2", byID, "id,n,day\n1,007,01/02/2024\n2,NA,03/04/2024\n")
		b.refuse(`n|"NA"|--null`, typed("n", record.Int), "id,n\n1,7\n")
		b.refuse("day|--date-order", typed("day", record.Date), "id,n\n1,7\n")
		o := options{Types: map[string]record.Kind{"n": record.Int, "day": record.Date}, Nulls: []string{"NA"}, DateOrder: "mdy"}
		b.load("=2", o, "id,n,day\n1,007,01/02/2024\n2,NA,03/04/2024\n")
		b.current("1|7|2024-01-02", "2||2024-03-04")
		b.refuse(`line 3|"x"|int`, options{}, "id,n\n3,1\n4,x\n")
		b.load("+1 !1", options{MaxRejects: 1}, "id,n\n3,1\n4,1.5\n")
		b.refuse(`"size"|--type`, typed("size", record.Int), "id,n\n1,7\n")
	}},
	{"text that is asked for is taken as typed", func(b *bench) {
		b.load("+1", byID, "id,version\n1,1.10\n")
		b.load("~1", typed("version", record.Text), "id,version\n1,1.10\n")
		b.current("1|1.10")
	}},
	{"narrowing never merges keys", func(b *bench) {
		b.load("+2", byID, "id,v\n7,a\n007,b\n")
		b.refuse(`"7"|"007"|equal`, typed("id", record.Int), "id,v\n8,c\n")
	}},
	{"empty text is a value", func(b *bench) {
		b.load("+2", byID, `{"id":1,"s":""}`+"\n"+`{"id":2,"s":null}`)
		b.load("=2", byID, "id,s\n1,\n2,\n")
		b.load("~2", byID, `{"id":1,"s":null}`+"\n"+`{"id":2,"s":""}`)
		b.current("1|", `2|""`)
	}},
	{"bytes", func(b *bench) {
		o := typed("id", record.Bytes)
		o.Key = byID.Key
		b.load("+2", o, `{"id":"a\u0000b","v":1}`+"\n"+`{"id":"\\xff00","v":2}`)
		b.load("~1", options{}, "id,v\n\\x610062,3\n")
		b.current(`\x610062|3`, `\xff00|2`)
	}},
	{"awkward headers", func(b *bench) {
		long := strings.Repeat("ä", 40)
		header := "id,,Note,note," + long + "1," + long + "2,_seq,\n"
		b.load("+1", byID, header+"1,a,b,c,d,e,f,\n")
		b.equal("types", b.types(), "id:int column_2:text note:text note_2:text "+long[:62]+":text "+long[:60]+"_2:text seq:text")
		b.load("=1", byID, "id,note_2,note,column_2,"+long[:62]+","+long[:60]+"_2,seq\n1,c,b,a,d,e,f\n")
		b.load("=1", byID, "id,note\n1,c\n")
	}},
}
