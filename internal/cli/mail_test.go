package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emersion/go-imap/v2"

	"github.com/garner/garner/internal/testserver"
)

func letter(subject, body string) string {
	return "From: Ann <ann@shop.example>\r\nDate: Mon, 1 Jan 2024 09:00:00 +0100\r\nSubject: " + subject + "\r\n\r\n" + body + "\r\n"
}

func report(subject, name, content string) string {
	return strings.Replace(letter(subject, "--b\r\n\r\nHello\r\n--b\r\nContent-Disposition: attachment; filename="+name+"\r\n\r\n"+content+"\r\n--b--"),
		"\r\n", "\r\nContent-Type: multipart/mixed; boundary=b\r\n", 1)
}

// mailRun gives the arguments that run a pipeline named got.
func (u *user) mailRun(from, into string) []string {
	return []string{"run", "-c", u.file("garner.yaml", fmt.Sprintf("pipelines: {got: {from: {mail: {%s}}, into: {%s}}}", from, into))}
}

func login(box *testserver.Mailbox, folder string) string {
	return fmt.Sprintf("url: %q, password: %q, ca_file: %q", strings.Replace(box.URL, "INBOX", folder, 1), testserver.Password, box.CAFile)
}

// renumber makes the folder anew, with other UIDs and another UIDVALIDITY.
func renumber(t *testing.T, box *testserver.Mailbox, folder string, mails ...string) {
	must(t, box.Client.Delete(folder).Wait())
	must(t, box.Client.Create(folder, nil).Wait())
	box.Deliver(t, folder, mails...)
}

func TestMailResumes(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		box := testserver.IMAP(t)
		must(t, box.Client.Create("Büro", nil).Wait())
		run := u.mailRun(login(box, "Büro"), "table: got")
		u.ok(run...)
		a, b, c, d := letter("a", "1"), letter("b", "2"), letter("c", "3"), letter("d", "4")
		box.Deliver(t, "Büro", a, b)
		contains(t, u.run(run...).stderr, "2 new", "2 mails read")
		contains(t, u.run(run...).stderr, "0 new", "0 mails read")
		box.Deliver(t, "Büro", c)
		contains(t, u.run(append(run, "--dry-run")...).stderr, "1 new")
		contains(t, u.run(run...).stderr, "1 new", "1 mail read")

		status, err := box.Client.Status("Büro", &imap.StatusOptions{NumUnseen: true}).Wait()
		must(t, err)
		equal(t, *status.NumUnseen, 3)

		renumber(t, box, "Büro", d, c, a)
		contains(t, u.run(run...).stderr, "1 new", "UIDVALIDITY")
		equal(t, u.query("select subject from got_history order by subject"), "a\nb\nc\nd")
		if stored := u.ok("runs") + u.query("select * from _garner_cursors"); strings.Contains(stored, testserver.Password) {
			t.Error(stored)
		}
	})
}

func TestMailAttachments(t *testing.T) {
	u, box := newUser(t), testserver.IMAP(t)
	must(t, box.Client.Create("Reports", nil).Wait())
	run := u.mailRun(login(box, "Reports")+", read: attachments", "table: got, key: [id]")
	u.ok(run...)
	monday, tuesday := report("Monday", "r.csv", "id,v\r\n1,old\r\n2,x"), report("Tuesday", "r.csv", "id;v\r\n1;new")
	box.Deliver(t, "Reports", monday, tuesday)
	u.ok(run...)
	equal(t, u.query("select id, v from got order by id"), "1,new\n2,x")

	box.Deliver(t, "Reports", report("Invoice", "bill.pdf", "%PDF"))
	contains(t, u.run(run...).stderr, "1 mail read", "bill.pdf")
	contains(t, u.run(run...).stderr, "0 mails read")

	renumber(t, box, "Reports", report("Wednesday", "r.json", `[{"id":3,"v":"y"}]`), monday)
	u.ok(run...)
	equal(t, u.query("select v from got_history order by _seq"), "old\nx\nnew\ny")
}

func TestBrokenMailIsAReject(t *testing.T) {
	u, box := newUser(t), testserver.IMAP(t)
	cut := strings.TrimSuffix(report("Cut", "r.csv", "id\r\n7"), "--b--\r\n")
	box.Deliver(t, "INBOX", cut, report("Good", "r.csv", "id\r\n1"), report("Bad", "r.xlsx", "no workbook"),
		report("Huge", "r.csv", "id\r\n"+strings.Repeat("8\r\n", 1000)))
	from := login(box, "INBOX") + ", max_size: 2kB, read: attachments"
	u.fails(1, `UID 1: the mail "Cut" from "ann@shop.example" is rejected: it is cut short`, u.mailRun(from, "key: id")...)
	u.ok(u.mailRun(from, "key: id, max_rejects: 3")...)
	equal(t, u.query("select id from got"), "1")
	contains(t, u.ok("rejects", "--format", "jsonl"), `\"Cut\"`, `r.xlsx in mail \"Bad\"`, "max_size")

	u = newUser(t)
	mbox := "path: " + u.file("box.mbox", "From ann@shop.example Mon Jan  1 09:00:00 2024\n"+cut) + ", read: attachments"
	u.fails(1, "cut short", u.mailRun(mbox, "key: id")...)
	u.ok(u.mailRun(mbox, "key: id, max_rejects: 1")...)

	for _, into := range []string{"", ", type: {v: text}", ", key: id, time_column: at"} {
		u = newUser(t)
		u.file("1.eml", cut)
		u.file("2.eml", report("Good", "r.csv", "id,v,at\r\n1,2,2024-01-01"))
		u.ok(u.mailRun("path: ., read: attachments", "max_rejects: 1"+into)...)
		u.file("3.eml", cut+"again")
		u.ok(u.mailRun("path: ., read: attachments", "max_rejects: 1"+into)...)
		equal(t, u.query("select id, v, (select count(*) from _garner_rejects) from got"), "1,2,2")
	}
}

func TestFormMails(t *testing.T) {
	u := newUser(t)
	u.file("1.eml", letter("Offer", "Name: Ann\r\nBeds: 2"))
	u.file("2.eml", letter("Offer", "Name: Bo\r\nPets: yes"))
	u.ok(u.mailRun("path: ., read: body", "table: got")...)
	equal(t, u.query("select name, beds + 1, pets is null from got order by 1"), "Ann,3,1\nBo,,0")
	u.file("3.eml", letter("Offer", "Name: Cy\r\nID: 7\r\nDate: 2024-02-01"))
	u.ok(u.mailRun("path: 3.eml, read: body", "table: clash")...)
	equal(t, u.query("select length(id), id_2, date from clash"), "32,7,2024-02-01")
	u.ok(u.mailRun("path: ., read: body, labels: {who: Name}, since: 2024-01-01", "table: named")...)
	equal(t, u.query("select who, mail_from from named order by 1"), "Ann,ann@shop.example\nBo,ann@shop.example\nCy,ann@shop.example")
}

func TestMailMistakes(t *testing.T) {
	u := newUser(t)
	const server = "url: 'imaps://me@127.0.0.1/INBOX', password: x"
	for from, want := range map[string]string{
		"read: messages": "either url or path", "url: 'imaps://me@127.0.0.1'": "password or token",
		"url: 'imaps://me:a/b@127.0.0.1'": "percent-encoded", "path: a, labels: {a: b}": "read: body",
		"path: a, read: body, fields: {a: 'td['}": "td[", "path: a, read: attachments, format: nope": "nope",
	} {
		u.fails(2, want, u.mailRun(from, "table: got")...)
	}
	u.fails(2, "snapshot", u.mailRun(server, "snapshot: true")...)
}
