package web_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/garner/garner/internal/store"
	"github.com/garner/garner/internal/store/storetest"
)

func TestSubmitting(t *testing.T) {
	form := serve(t, offers(t), offersYAML).inGerman().get("/tables/offers").follow("#add")
	added := form.send("#entry", "id", "9", "title", "Zwei\r\nZeilen", "beds", " 2 ", "rent", "1.234,5", "pets", "true", "free_from", "31.12.2024").is(303)
	added.followed().has(".notice.good", "Der Eintrag wurde angelegt. Weiteren Eintrag anlegen")
	equal(t, form.get("/tables/offers/download?f.id=9&col=title&col=beds&col=rent&col=pets&col=free_from").Body.String(),
		"title,beds,rent,pets,free_from\n\"Zwei\nZeilen\",2,1234.5,true,2024-12-31\n")
}

func TestFaultsStandBesideTheirFields(t *testing.T) {
	form := serve(t, offers(t), offersYAML).get("/tables/offers/new")
	failed := form.send("#entry", "title", `"><b>`, "beds", "21", "rent", "cheap", "pets", "false", "free_from", "soon").is(422)
	failed.has("[name=id] + .fault", "Fill this in.").has("[name=beds] + .fault", "too many beds")
	failed.has("[name=rent] + .fault", "Enter a number, such as 12.5, of at most 15 digits.").has("[name=pets] [selected]", "no")
	for name, typed := range map[string]string{"title": `"><b>`, "beds": "21", "rent": "cheap", "free_from": "soon"} {
		equal(t, failed.attribute("input:not([type=date])[name="+name+"]", "value"), typed)
	}
	equal(t, failed.attribute("[autofocus]", "name"), "id")

	form.send("#entry", "id", "9", "rent", "1,234").is(422).has(".fault", "This can be read in two ways. Write 1234 or 1.234.")
	form.send("#entry", "id", "1", "title", "overwritten").is(422).has(".fault", "There is such a record already.")
	form.send("#entry", "id", "9", "title", strings.Repeat("x", 2<<20)).is(413)
	form.get("/tables/offers?q=overwritten").lists("").get("/tables/offers").lists("1 2 3 4 5")
}

func TestFaultsAreInThePagesLanguage(t *testing.T) {
	db := storetest.SQLite(t)
	db.LoadCSV(keyed("t"), "a,n\nx,1\n")
	site := serve(t, db, `
pipelines: {t: {from: {file: t.csv}, steps: [{check: n != 2}], into: {table: t}}}
serve: {tables: {t: {form: {}, staff: {note: text}}}}`).inGerman()
	form, long := site.get("/tables/t/new"), strings.Repeat("x", store.MaxValueBytes+1)
	const tooLong = "Das ist zu lang. Es ist Platz für etwa 16.384 Zeichen."
	form.send("#entry").is(422).has("main .notice span", "Es wurde nichts gespeichert. Das Formular ist leer.")
	form.send("#entry", "a", long).is(422).has(".fault", tooLong)
	form.send("#entry", "a", "\x00").is(422).has(".fault", "Das ist kein gültiger Text.")
	form.send("#entry", "n", "2").is(422).has(".fault", "Dieser Wert wird nicht angenommen: the check n != 2 fails")
	site.get("/tables/t").follow(".editable").send("form.sheet", "value", long).is(422).has(".sheet .fault", tooLong)
}

func TestWhatIsTypedOutlastsALogin(t *testing.T) {
	db := storetest.SQLite(t)
	db.LoadCSV(keyed("t", "id"), "id,org,a\n1,south,x\n")
	south := store.User{Name: "s", Role: store.Editor, Organisation: "south"}
	for id, form := range map[string]string{"2": "{}", "3": "{public: true, owner: north}"} {
		site := serve(t, db, "serve: {tables: {t: {owner: org, staff: {note: text}, form: "+form+"}}}").as(south)
		sendLate := func(page reply, form string, fields ...string) reply {
			page.user = visitor
			held := page.send(form, fields...).is(403).has("h1", "Not saved yet")
			held.user = south
			return held.send("#held").is(303).followed()
		}
		added := sendLate(site.get("/tables/t/new"), "#entry", "id", id, "a", "two\r\nlines").has(".fields .text", "south", "two lines")
		sendLate(added.follow(".editable"), "form.sheet", "value", "rang").has(".editable", "Edit Note: rang")
	}
}

func TestAConflictShowsAllThatWouldBeReplaced(t *testing.T) {
	site, theirs := serve(t, offers(t), offersYAML), strings.Repeat("x", 5000)+" urgent"
	const address = "/tables/offers/record?key=1&edit=note"
	site.post(address, "value", theirs).is(303)
	site.post(address, "value", "mine").is(409).has(".sheet .fault", "desk has changed this meanwhile. Save again to replace its new value: "+theirs)
}

func TestStaffCellsAreOnlyForThoseWhoSeeTheRow(t *testing.T) {
	db := storetest.SQLite(t)
	db.LoadCSV(keyed("t", "id"), "id,org\n1,north\n2,south\n")
	db.LoadCSV(keyed("open", "id"), "id\n1\n")
	site := serve(t, db, "serve: {tables: {t: {owner: org, staff: {note: text}}, open: {public: true, staff: {note: text}}}}").
		as(store.User{Role: store.Admin}).with("Accept", "application/json")
	site.post("/tables/t/record?key=1&edit=note", "value", "<b>").is(200).post("/tables/t/record?key=2&edit=note", "value", "secret").is(200)

	var cells map[string]map[string]string
	asked := params("row", "key=1", "row", "key=2", "row", "key=3", "row", "%zz")
	answer := site.as(store.User{Role: store.Viewer, Organisation: "north"}).get("/tables/t/staff?" + asked).is(200)
	must(t, json.Unmarshal(answer.Body.Bytes(), &cells))
	equal(t, fmt.Sprint(cells), `map[key=1:map[note:<div class="fixed text">&lt;b&gt;</div>]]`)
	site.as(visitor).get("/tables/open/staff?" + asked).is(403)
	site.get("/tables/t/staff?" + strings.Repeat("row=key%3D1&", 60)).is(400)
}

func TestAVisitorSubmitsAndReadsNothing(t *testing.T) {
	site := serve(t, offers(t), offersYAML)
	form := site.as(visitor).get("/").follow("a[href$=new]")
	form.send("#entry", "id", "9").is(303).followed().has("h1", "Thank you")
	form.get("/tables/offers/record?key=9").has("h1", "Log in")
	site.get("/tables/offers").lists("1 2 3 4 5 9")

	form.send("#entry", "id", "1").is(422).has("main .notice", "Nothing has been saved. This record cannot be added.").has(".fault")
}

func TestEditingWithNoScript(t *testing.T) {
	site := serve(t, offers(t), offersYAML)
	const address = "/tables/offers/record?key=1&edit=note"
	mine, theirs := site.get(address), site.as(store.User{Name: "other", Role: store.Editor}).get(address)
	theirs.send("form.sheet", "value", "rang\r\ntwice").is(303)

	conflict := mine.send("form.sheet", "value", "no answer").is(409).has("#value", "no answer")
	conflict.has(".sheet .fault", "other has changed this meanwhile. Save again to replace its new value: rang twice")
	saved := conflict.send("form.sheet", "value", "no answer").followed()
	saved.has(".timeline .update dd", "rang twice → no answer", "rang twice").has(".timeline .update bdi", "desk", "other")

	fee := site.inGerman().get("/tables/offers/record?key=1&edit=fee")
	fee.send("form.sheet", "value", "viel").is(422).has("#value", "viel")
	fee.send("form.sheet", "value", "12,50").is(303)
	site.get("/tables/offers?op.fee=eq&f.fee=12.5").lists("1")
}

func TestOnlyEditorsEditAndOnlyStaffColumns(t *testing.T) {
	site := serve(t, offers(t), offersYAML)
	site.as(viewer).get("/tables/offers").has(".editable").post("/tables/offers/record?key=1&edit=note", "value", "x").is(403)
	site.as(visitor).post("/tables/offers/record?key=1&edit=note", "value", "x").is(403)
	site.post("/tables/offers/record?key=1&edit=title", "value", "x").is(403)
	site.post("/tables/offers/record?key=1&edit=note", "seen", "!!", "value", "x").is(400)
	site.get("/tables/offers/record?key=1&edit=note&value=x").is(200).get("/tables/offers?op.note=filled").lists("")
	site.get("/tables/towns/new").is(403)
}
