package web_test

import (
	"strings"
	"testing"

	"github.com/garner/garner/internal/store"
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

func TestAVisitorSubmitsAndReadsNothing(t *testing.T) {
	site := serve(t, offers(t), offersYAML)
	form := site.as(visitor).get("/").follow("a[href$=new]")
	form.send("#entry", "id", "9").is(303).followed().has("h1", "Thank you")
	form.get("/tables/offers/record?key=9").has("h1", "Log in")
	site.get("/tables/offers").lists("1 2 3 4 5 9")

	form.send("#entry", "id", "1").is(422).has(".notice", "Nothing has been saved. This record cannot be added.").has(".fault")
}

func TestEditingWithNoScript(t *testing.T) {
	site := serve(t, offers(t), offersYAML)
	const address = "/tables/offers/record?key=1&edit=note"
	mine, theirs := site.get(address), site.as(store.User{Name: "other", Role: store.Editor}).get(address)
	theirs.send("form.sheet", "value", "rang\r\ntwice").is(303)

	conflict := mine.send("form.sheet", "value", "no answer").is(409).has("#value", "no answer")
	conflict.has(".sheet .fault", "other has changed this meanwhile, to: rang twice. Save again to replace that.")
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
