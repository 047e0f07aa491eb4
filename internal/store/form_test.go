package store_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/record"
	"github.com/garner/garner/warehouse"
)

var (
	passerBy  = store.User{Client: "somewhere"}
	editorEve = store.User{Name: "eve", Role: store.Editor}
	northNed  = store.User{Name: "ned", Role: store.Editor, Organisation: "north"}
	southSue  = store.User{Name: "sue", Role: store.Editor, Organisation: "south"}
)

const offersYAML = `
pipelines:
  offers:
    from: {file: offers.csv}
    steps:
      - map:
          email: {from: E-Mail, clean: [trim, lower]}
          pets: {from: "Haustiere?", truthy: [ja, x], falsy: [nein]}
          since: {from: Frei ab, layout: DD.MM.YYYY}
          rent: {from: Miete, layout: "1.234,56"}
          size: {from: Größe, words: {klein: S, groß: L}}
          beds: {expr: adults + children}
          zip: PLZ
      - filter: size != "L" || rent > 0
      - check: {rule: beds <= 20, message: too many beds}
      - check: {rule: zip != nil, message: we need the postcode}
      - check: zip matches "^[0-9]+$"
      - lookup: {table: towns, on: [zip], take: [town]}
      - fingerprint: {as: person, of: {email: email}}
    into: {table: offers, key: [person], snapshot: true, decimal: comma}
serve:
  tables:
    offers: {form: {public: true, title: Offer a room}}
`

const offersCSV = "E-Mail;Haustiere?;Frei ab;Miete;Größe;adults;children;PLZ\nann@x.test;ja;01.02.2024;1.200,50;klein;2;1;01067\n"

// runPipeline runs the pipeline of a table's form on a file named after it.
func runPipeline(t *testing.T, w *storetest.Warehouse, yaml, name, csv string) *warehouse.Result {
	t.Helper()
	succeed(t, os.WriteFile(filepath.Join(w.Dir, name+".csv"), []byte(csv), 0o600))
	options := w.Options(yaml)
	result, err := options.Registry.Run(t.Context(), w.Warehouse, options.Pipelines[name], pipeline.RunOptions{})
	succeed(t, err)
	return result.Load
}

func withOffers(t *testing.T, w *storetest.Warehouse) *store.Store {
	loadKeyed(w, "towns", "zip", "zip,town\n01067,Dresden\n10115,Berlin\n")
	runPipeline(t, w, offersYAML, "offers", offersCSV)
	return w.Store(offersYAML)
}

// fields gives each as name(label):type, with ! if it is required, and its choices.
func (r reader) fields(table string) string {
	if t := r.Table(table); t == nil || t.Form == nil {
		return "none"
	}
	var all []string
	for _, f := range r.Table(table).Form.Fields {
		text := fmt.Sprintf("%s(%s):%s", f.Name, f.Label, f.Type)
		if f.Required {
			text += "!"
		}
		all = append(all, text+strings.Join(append([]string{""}, f.Choices...), "/"))
	}
	return strings.Join(all, " ")
}

// submit takes names and values in turn, and gives the key, or the faults as field:kind:message.
func (r reader) submit(table string, pairs ...string) string {
	r.t.Helper()
	key, err := r.trySubmit(table, pairs...)
	faults, is := errors.AsType[store.Faults](err)
	if !is {
		succeed(r.t, err)
		return "added " + spell(key)
	}
	var all []string
	for _, f := range faults {
		all = append(all, f.Field+":"+[]string{"other", "missing", "misfit", "taken"}[f.Kind]+":"+f.Message)
	}
	return strings.Join(all, "|")
}

func (r reader) trySubmit(table string, pairs ...string) ([]record.Value, error) {
	values := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		values[pairs[i]] = pairs[i+1]
	}
	return r.Submit(r.t.Context(), &store.Table{Name: table}, values)
}

func lastRun(t *testing.T, w *storetest.Warehouse) warehouse.RunEntry {
	t.Helper()
	entries, _, err := w.RunEntries(t.Context(), 0, 1)
	succeed(t, err)
	return entries[0]
}

const refusedToPublic = ":taken:this record cannot be added"

func TestAFormTakesThePipelinesWay(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		s := withOffers(t, w)
		v := readAs(t, s, passerBy)
		same(t, "fields", v.fields("offers"), "email(E-Mail):text! pets(Haustiere?):bool since(Frei ab):date rent(Miete):decimal "+
			"size(Größe):text/groß/klein adults(adults):int children(children):int zip(PLZ):text!")
		same(t, "a visitor's record", v.submit("offers", "email", " Bob@X.test ", "pets", "false", "since", "2024-03-04", "rent", "1.234",
			"size", "groß", "adults", "2", "children", "0", "zip", "10115"), "added ")
		same(t, "by a word's value", v.submit("offers", "email", "cat@x.test", "pets", "true", "size", "S", "zip", "01067"), "added ")
		same(t, "run", lastRun(t, w).Pipeline+" "+lastRun(t, w).Source, "(form) visitor")

		again := runPipeline(t, w, offersYAML, "offers", offersCSV+"dan@x.test;nein;;;klein;1;0;10115\n")
		same(t, "the next snapshot", fmt.Sprint(again.Inserted, again.Updated, again.Deleted), "1 0 0")
		admin := asAdmin(t, s)
		q := admin.query("offers", "email pets since rent size beds zip town")
		q.Order = []store.Order{{Column: q.Columns[0]}}
		same(t, "rows", admin.rows(q), "ann@x.test,true,2024-02-01,1200.5,S,3,01067,Dresden bob@x.test,false,2024-03-04,1.234,L,2,10115,Berlin "+
			"cat@x.test,true,∅,∅,S,∅,01067,Dresden dan@x.test,false,∅,∅,S,1,10115,Berlin")

		before := lastRun(t, w).Run
		same(t, "all faults at once", v.submit("offers", "since", "soon", "size", "riesig", "adults", "20", "children", "1"),
			`email:missing:E-Mail is required|since:misfit:"soon" does not fit since, which is of type date|zip:missing:we need the postcode|`+
				`size:other:"riesig" is not among the words groß, klein (from "Größe")|adults:other:too many beds|children:other:too many beds`)
		same(t, "a filter", v.submit("offers", "email", "e@x.test", "size", "groß", "rent", "0", "zip", "1"),
			"rent:other:records with this value are not taken|size:other:records with this value are not taken")
		same(t, "a check without words", v.submit("offers", "email", "e@x.test", "size", "klein", "zip", "x"), `zip:other:the check zip matches "^[0-9]+$" fails`)
		same(t, "a taken key", v.submit("offers", "email", "ANN@x.test", "size", "klein", "zip", "1"), refusedToPublic)
		same(t, "to an editor", readAs(t, s, editorEve).submit("offers", "email", "ann@x.test", "size", "klein", "zip", "1"),
			"email:taken:this key is taken, so the record cannot be added")
		same(t, "too long", v.submit("offers", "email", strings.Repeat("x", 20_000), "size", "klein", "zip", "1\x00"),
			"email:other:E-Mail is longer than 16384 bytes|zip:other:PLZ holds bytes that are not text")
		_, err := v.trySubmit("offers", "email", "e@x.test", "town", "Paris")
		refusedAs(t, "a column that is no field", err, store.Invalid)
		same(t, "runs after faults", lastRun(t, w).Run, before)
	})
}

func TestAFormNeverOverwritesOrReshapes(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		loadKeyed(w, "items", "id", "id,Unit Price,made,spare\n1,2,2024-01-01,\n2,3,,\n3,4,,\n")
		w.LoadCSV(warehouse.LoadOptions{Table: "items", Snapshot: true}, "id,Unit Price,made,spare\n1,2,2024-01-01,\n3,4,,\n")
		_, err := w.Forget(t.Context(), "items", []string{"3"})
		succeed(t, err)
		s := w.Store("serve: {tables: {items: {form: {public: true}}}}")
		v, editor := readAs(t, s, passerBy), readAs(t, s, editorEve)
		same(t, "fields", v.fields("items"), "id(id):int! unit_price(Unit Price):int made(made):date spare(spare):text")
		same(t, "readable", v.Table("items").Readable, false)
		for what, id := range map[string]string{"stored": "1", "deleted": "2", "forgotten": "3"} {
			same(t, what, v.submit("items", "id", id, "unit_price", "9", "spare", "x"), refusedToPublic)
		}
		same(t, "the very same record", v.submit("items", "id", "1", "unit_price", "2", "made", "2024-01-01"), refusedToPublic)
		same(t, "wider", v.submit("items", "id", "4", "unit_price", "2.5"), `unit_price:misfit:"2.5" does not fit unit_price, which is of type int`)
		same(t, "revived", editor.submit("items", "id", "2", "spare", "5"), "added 2")
		same(t, "forgotten", strings.HasPrefix(editor.submit("items", "id", "3"), "id:taken:"), true)
		same(t, "a column's first value does not shut out the next", v.submit("items", "id", "4", "spare", "five"), "added ")
		admin := asAdmin(t, s)
		same(t, "rows", admin.rows(admin.query("items", "id unit_price made spare")), "1,2,2024-01-01,∅ 2,∅,∅,5 4,∅,∅,five")

		var added atomic.Int32
		var group sync.WaitGroup
		for i := range 8 {
			group.Go(func() {
				_, err := editor.trySubmit("items", "id", fmt.Sprint(10+i%2), "unit_price", fmt.Sprint(i))
				if faults, _ := errors.AsType[store.Faults](err); err == nil {
					added.Add(1)
				} else if len(faults) != 1 || faults[0].Kind != store.Taken {
					t.Error(err)
				}
			})
		}
		group.Wait()
		same(t, "winners of two keys", added.Load(), 2)
	})
}

func TestStepsCannotReshapeTheTableForAForm(t *testing.T) {
	const yaml = `
pipelines:
  items:
    from: {file: items.csv}
    steps:
      - set: {half: {expr: Count / 2}, code: {from: Label, extract: "#(.*)", otherwise: 0} %s}
      - drop: [Secret]
      - distinct: {by: [id], count: times}
    into: {key: [id]}
serve: {tables: {items: {form: {}}}}
`
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		runPipeline(t, w, fmt.Sprintf(yaml, ""), "items", "id,Count,Label,Secret,Note\n1,2,a#7,x,\n")
		s := w.Store(fmt.Sprintf(yaml, ", extra: {from: Note}"))
		same(t, "a viewer's", readAs(t, s, store.User{Name: "val", Role: store.Viewer}).fields("items"), "none")
		_, err := readAs(t, s, passerBy).trySubmit("items", "id", "2")
		refusedAs(t, "a visitor", err, store.Forbidden)
		v := readAs(t, s, editorEve)
		same(t, "fields", v.fields("items"), "id(id):int! count(Count):int label(Label):text note(Note):text")
		same(t, "wider", v.submit("items", "id", "2", "label", "#x"), "label:misfit:the value does not fit code, which is of type int")
		same(t, "a new column", v.submit("items", "id", "2", "note", "n"), "note:other:the table has no column for this value until its next import")
		same(t, "fits", v.submit("items", "id", "2", "count", "4", "label", "b#8"), "added 2")
		same(t, "rows", v.rows(v.query("items", "id half code times")), "1,1,7,1 2,2,8,1")
	})
}

func TestAKeyThatIsNotAskedForIsNumbered(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		loadKeyed(w, "items", "id", "id,name\n1,a\n-3,b\n")
		s := w.Store("serve: {tables: {items: {form: {fields: [name]}}}}")
		same(t, "first", readAs(t, s, editorEve).submit("items", "name", "c"), "added -4")
		_, err := w.Forget(t.Context(), "items", []string{"-4"})
		succeed(t, err)
		same(t, "after a forgotten one", readAs(t, s, editorEve).submit("items", "name", "d"), "added -5")
		loadKeyed(w, "items", "id", "id,name\n2,e\nx,f\n")
		same(t, "once the key is text", readAs(t, s, editorEve).submit("items", "name", "g"), "added -6")
		same(t, "nothing", readAs(t, s, editorEve).submit("items", "name", " "), ":other:the form is empty")
	})
}

func TestAFormOfATableWithNoKey(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		loadKeyed(w, "notes", "", "text\na\nb\n")
		s := w.Store("serve: {tables: {notes: {form: {}}}}")
		v := readAs(t, s, editorEve)
		first, second := v.submit("notes", "text", "c"), v.submit("notes", "text", "c")
		if !strings.HasPrefix(first, "added ") || !strings.HasPrefix(second, "added ") || first == second {
			t.Errorf("equal records gave %q and %q", first, second)
		}
		same(t, "the grown file", loadKeyed(w, "notes", "", "text\na\nb\nd\n").Inserted, 1)
		same(t, "rows", v.rows(v.query("notes", "text")), "a b c c d")
	})
}

func TestTheFirstRecordMakesTheTable(t *testing.T) {
	const yaml = `
pipelines:
  visits:
    from: {file: visits.csv}
    steps:
      - map: {id: {from: Nr, type: int}, zip: PLZ, at: {from: Zeit, layout: DD.MM.YYYY HH:mm, time_zone: Europe/Berlin}}
    into: {key: [id], time_column: at}
serve: {tables: {visits: {form: {}}, mail: {form: {fields: [Your Name, text]}}, later: {form: {}}}}
`
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		s := w.Store(yaml)
		v := readAs(t, s, editorEve)
		same(t, "fields", v.fields("visits"), "id(Nr):int! zip(PLZ):text at(Zeit):timestamp!")
		same(t, "with nothing known", v.fields("later"), "none")
		same(t, "first", v.submit("visits", "id", "1", "zip", "10115", "at", "2024-07-01T12:00"), "added 1")
		same(t, "with an offset", v.submit("visits", "id", "2", "zip", "01067", "at", "2024-07-01T12:00:00Z"), "added 2")
		for _, at := range []string{"2024-06-01T12:00", "2024-08-01T12:00"} {
			same(t, "another time of a key", v.submit("visits", "id", "1", "at", at), "id:taken:this key is taken, so the record cannot be added")
		}
		same(t, "the future", v.submit("visits", "id", "3", "at", "9000-01-01T00:00"), "at:other:the time lies in the future")
		same(t, "no pipeline", strings.HasPrefix(v.submit("mail", "your_name", "Ann", "text", "hello"), "added "), true)
		same(t, "an import", runPipeline(t, w, yaml, "visits", "Nr,PLZ,Zeit\n3,99084,01.01.2024 01:00\n").Inserted, 1)
		v = readAs(t, s, editorEve)
		same(t, "rows", v.rows(v.query("visits", "id zip at")), "1,10115,2024-07-01T10:00:00Z 2,01067,2024-07-01T12:00:00Z 3,99084,2024-01-01T00:00:00Z")
		same(t, "mail", v.rows(v.query("mail", "your_name text")), "Ann,hello")
	})
}

func TestARecordBelongsToItsSubmitter(t *testing.T) {
	const yaml = `
pipelines:
  cases:
    from: {file: cases.csv}
    steps:
      - map: {name: Name, org: %s}
      - fingerprint: {as: id, of: [org, name]}
    into: {key: [id]}
serve: {tables: {cases: {owner: org, form: {public: true, owner: desk}}}}
`
	for name, rule := range map[string]string{"constant": "{const: north}", "copied": "Träger", "computed": "{expr: lower(Träger)}"} {
		t.Run(name, func(t *testing.T) {
			w, yaml := storetest.SQLite(t), fmt.Sprintf(yaml, rule)
			runPipeline(t, w, yaml, "cases", "Name,Träger\nann,north\n")
			s := w.Store(yaml)
			for _, user := range []store.User{passerBy, northNed, editorEve, {Name: "al", Role: store.Admin, Organisation: "north"}} {
				v := readAs(t, s, user)
				same(t, "fields", v.fields("cases"), "name(Name):text")
				_, err := v.trySubmit("cases", "name", "x", "org", "south")
				refusedAs(t, "an owner", err, store.Invalid)
			}
			same(t, "in one's own", strings.Contains(readAs(t, s, northNed).submit("cases", "name", "ann"), ":taken:"), true)
			same(t, "in another", len(readAs(t, s, southSue).submit("cases", "name", "ann")), len("added ")+32)
			same(t, "a visitor", readAs(t, s, passerBy).submit("cases", "name", "bob"), "added ")
			same(t, "who cannot read it", readAs(t, s, editorEve).submit("cases", "name", "cat"), "added ")
			admin := asAdmin(t, s)
			same(t, "an admin's fields", admin.fields("cases"), "name(Name):text org(org):text")
			admin.submit("cases", "name", "dan", "org", "west")
			q := admin.query("cases", "name org")
			q.Order = []store.Order{{Column: store.Seq}}
			same(t, "rows", admin.rows(q), "ann,north ann,south bob,desk cat,desk dan,west")
		})
	}
}

func TestAFormShowsNothingThatALookupRead(t *testing.T) {
	const yaml = `
pipelines:
  bids:
    from: {file: bids.csv}
    steps:
      - map: {lot: lot, price: {type: int}}
      - lookup: {table: lots, on: [lot], take: [reserve, seller], missing: reject}
      - check: price >= reserve
      - set: {seller: {type: int}}
    into: {key: [lot]}
serve: {tables: {bids: {form: {public: true}}}}
`
	w := storetest.SQLite(t)
	loadKeyed(w, "lots", "lot", "lot,reserve,seller\na,777,hidden\n")
	v := readAs(t, w.Store(yaml), passerBy)
	same(t, "faults", v.submit("bids", "lot", "a", "price", "1"),
		"lot:other:the check price >= reserve fails|price:other:the check price >= reserve fails|lot:other:records with this value are not taken")
	same(t, "no such row", v.submit("bids", "lot", "b"), `lot:other:lots has no row with lot "b"`)
}

func TestFormsThatCannotWorkAreRefusedAtOpen(t *testing.T) {
	w := storetest.SQLite(t)
	loadKeyed(w, "people", "email", "email,name,org\na@x.test,ann,north\n")
	const steps = "pipelines: {people: {from: {file: p.csv}, into: {key: [email]}, steps: [%s]}}\nserve: {tables: {people: {form: {fields: [email]}}}}"
	for yaml, want := range map[string]string{
		"serve: {tables: {people: {form: {fields: [name]}}}}":              "each record needs email",
		"serve: {tables: {people: {form: {fields: [email, nmae]}}}}":       `no field "nmae"; there are email, name, org`,
		"serve: {tables: {people: {form: {fields: [email, email]}}}}":      "twice",
		"serve: {tables: {people: {owner: org, form: {public: true}}}}":    "owner: NAME",
		"serve: {tables: {people: {form: {owner: north}}}}":                "no owner column",
		fmt.Sprintf(steps, "{explode: {from: name, split: [x]}}"):          "explode makes several rows",
		fmt.Sprintf(steps, "{check: name != nil}"):                         "a check or filter needs name",
		fmt.Sprintf(steps, "{map: {address: email, name: {from: email}}}"): "gives no column email",
	} {
		if _, err := store.Open(t.Context(), w.Warehouse, w.Options(yaml)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", yaml, err, want)
		}
	}
}

func TestVisitorsAreLimitedByClient(t *testing.T) {
	w := storetest.SQLite(t)
	loadKeyed(w, "items", "id", "id\n1\n")
	s := w.Store("serve: {tables: {items: {form: {public: true}}}}")
	v := readAs(t, s, passerBy)
	var err error
	for range 1000 {
		if _, err = v.trySubmit("items", "id", "x"); !errors.As(err, new(store.Faults)) {
			break
		}
	}
	refusedAs(t, "a flood", err, store.TooOften)
	same(t, "another client", readAs(t, s, store.User{Client: "elsewhere"}).submit("items", "id", "2"), "added ")
	same(t, "an editor there", readAs(t, s, store.User{Name: "eve", Role: store.Editor, Client: passerBy.Client}).submit("items", "id", "3"), "added 3")
}

func TestAWriteDoesNotWaitLongForAnImport(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		const yaml = "serve: {tables: {items: {form: {}, staff: {note: text}}}}"
		loadKeyed(w, "items", "id", "id\n1\n")
		options := w.Options(yaml)
		options.Patience = 50 * time.Millisecond
		hasty, err := store.Open(t.Context(), w.Warehouse, options)
		succeed(t, err)
		defer hasty.Close()
		v := readAs(t, hasty, editorEve)
		succeed(t, w.Write(context.Background(), true, func(*warehouse.Run) error {
			_, err := v.trySubmit("items", "id", "2")
			refusedAs(t, "a submission", err, store.Busy)
			refusedAs(t, "an edit", v.edit("items", "1", "note", "∅", "x"), store.Busy)
			return nil
		}))
		same(t, "afterwards", readAs(t, w.Store(yaml), editorEve).submit("items", "id", "2"), "added 2")
	})
}

func TestAnOwnerThatIsANumber(t *testing.T) {
	storetest.OnEach(t, func(t *testing.T, w *storetest.Warehouse) {
		w.LoadCSV(warehouse.LoadOptions{Table: "cases", Key: []string{"org", "id"}, Types: map[string]record.Kind{"id": record.Int}}, "org,id\n8,1\n")
		s := w.Store("serve: {tables: {cases: {owner: org, form: {}, staff: {note: text}}}}")
		seven := store.User{Name: "sam", Role: store.Editor, Organisation: "7"}
		same(t, "its own key", readAs(t, s, seven).submit("cases", "id", "1"), "added 7,1")
		succeed(t, readAs(t, s, seven).edit("cases", "7,1", "note", "∅", "a"))
		succeed(t, readAs(t, s, seven).edit("cases", "7,1", "note", "a", "b"))
		same(t, "rows", current(t, s, seven, "cases", "org id note"), "7,1,b")
		_, err := readAs(t, s, store.User{Role: store.Editor, Organisation: "007"}).trySubmit("cases", "id", "2")
		refusedAs(t, "another spelling", err, store.Forbidden)
	})
}

func TestWhatRulesAskOfTheirFields(t *testing.T) {
	const yaml = `
pipelines:
  p:
    from: {file: p.csv}
    steps:
      - map:
          contact: {first: [Mail, Phone]}
          beds: {expr: adults + children}
          tags: {from: Tags, split: [","]}
          smokes: {from: Raucher, truthy: [x], falsy: [""]}
          country: {from: Land, default: DE}
          cents: {from: Preis, clean: [digits], type: int}
          day: {from: Wann, layout: DD.MM.YYYY}
          year: {from: Wann, extract: '\d{4}'}
      - filter: beds > 0
      - check: smokes != nil && country != nil
      - check: country != nil
    into: {key: [contact]}
serve: {tables: {p: {form: {}}}}
`
	w := storetest.SQLite(t)
	runPipeline(t, w, yaml, "p", "Mail,Phone,adults,children,Tags,Raucher,Land,Preis,Wann\na@x.test,,1,1,a,,,5 c,01.02.2024\n")
	v := readAs(t, w.Store(yaml), editorEve)
	same(t, "fields", v.fields("p"), "mail(Mail):text phone(Phone):text adults(adults):int! children(children):int! tags(Tags):text "+
		"smokes(Raucher):bool country(Land):text cents(Preis):text wann(Wann):text")
	same(t, "no key", v.submit("p", "adults", "1", "children", "0"), "mail:other:the key is empty|phone:other:the key is empty")
	same(t, "added", v.submit("p", "phone", "030", "adults", "1", "children", "0", "tags", "a,b", "smokes", "false", "cents", "7 c", "wann", "03.04.2025"), "added 030")
	same(t, "row", v.rows(where(v.query("p", "tags smokes country cents day year"), v.compare("p", "contact", store.Equal, "030"))), `["a","b"],false,DE,7,2025-04-03,2025`)
}

func TestASubmissionLeavesAnInboxWhereItWas(t *testing.T) {
	const yaml = "pipelines: {items: {from: {file: 'item*.csv'}, into: {key: [id]}}}\nserve: {tables: {items: {form: {}}}}"
	w := storetest.SQLite(t)
	runPipeline(t, w, yaml, "items", "id\n1\n")
	same(t, "submitted", readAs(t, w.Store(yaml), editorEve).submit("items", "id", "2"), "added 2")
	notes := strings.Join(runPipeline(t, w, yaml, "items", "id\n1\n").Notes, "\n")
	same(t, notes, strings.Contains(notes, "skipped 1 file"), true)
}

func TestAStepThatNeedsAllRecordsServesNoForm(t *testing.T) {
	w := storetest.SQLite(t)
	path := filepath.Join(w.Dir, "garner.yaml")
	succeed(t, os.WriteFile(path, []byte("pipelines: {p: {from: {file: p.csv}, steps: [{sort: {by: [id]}}], into: {key: [id]}}}\nserve: {tables: {p: {form: {}}}}"), 0o600))
	project, err := w.Options("").Registry.ReadProject(path, pipeline.ProjectOptions{DB: w.Address})
	succeed(t, err)
	if _, _, err := project.Serving(); err == nil || !strings.Contains(err.Error(), "cannot take one record at a time") {
		t.Errorf("got %v", err)
	}
}
