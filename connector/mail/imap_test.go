package mail

import (
	"fmt"
	"io"
	"net"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"

	"github.com/garner/garner/internal/testserver"
	"github.com/garner/garner/record"
)

func TestLogin(t *testing.T) {
	box := testserver.IMAP(t)
	box.Deliver(t, "INBOX", "Subject: hello\r\n\r\n")
	const right = testserver.Password
	for _, config := range []Config{
		{URL: box.URL, Password: right, CAFile: box.CAFile}, {URL: box.URL, Token: right, CAFile: box.CAFile},
		{URL: box.PlainURL, Password: right, CAFile: box.CAFile}, {URL: box.PlainURL, Password: right},
	} {
		equal(t, read(t, config).column("subject"), "hello")
	}
	for want, config := range map[string]Config{
		"ca_file":            {URL: box.URL, Password: right},
		"refused the login":  {URL: box.PlainURL, Password: right + "?"},
		"there are INBOX":    {URL: box.PlainURL + "es", Password: right},
		"does not speak TLS": {URL: strings.Replace(box.PlainURL, "imap", "imaps", 1), Password: right},
	} {
		_, err := tryRead(t, config, "")
		if contains(t, err, want); strings.Contains(fmt.Sprint(err), right) {
			t.Error(err)
		}
	}
}

// serve hands each connection to a loopback port to handle.
func serve(t *testing.T, handle func(net.Conn)) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			handle(conn)
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestNoPasswordWithoutSTARTTLS(t *testing.T) {
	heard := make(chan []byte, 1)
	address := serve(t, func(conn net.Conn) {
		_, _ = io.WriteString(conn, "* OK [CAPABILITY IMAP4rev1] ready\r\n")
		var tag, command string
		_, _ = fmt.Fscan(conn, &tag, &command)
		_, _ = io.WriteString(conn, tag+" BAD unknown command\r\n")
		rest, _ := io.ReadAll(conn)
		heard <- append([]byte(command), rest...)
	})
	_, err := tryRead(t, Config{URL: "imap://me@" + address, Password: "hush", CAFile: testserver.IMAP(t).CAFile}, "")
	contains(t, err, "no password is sent")
	equal(t, strings.TrimSpace(string(<-heard)), "STARTTLS")
}

func TestSilentServer(t *testing.T) {
	address := serve(t, func(conn net.Conn) { _, _ = io.Copy(io.Discard, conn) })
	_, err := tryRead(t, Config{URL: "imap://me@" + address, Password: "x", Timeout: 50 * time.Millisecond}, "")
	contains(t, err, "silent")
}

// relay stands before a server, and counts the client's lines. It hangs up after limit bytes of answers.
type relay struct {
	url             string
	commands, limit atomic.Int64
}

func (r *relay) Write(p []byte) (int, error) {
	r.commands.Add(int64(strings.Count(string(p), "\n")))
	return len(p), nil
}

func newRelay(t *testing.T, box *testserver.Mailbox) *relay {
	target, err := url.Parse(box.PlainURL)
	must(t, err)
	r := &relay{}
	r.limit.Store(1 << 40)
	r.url = strings.Replace(box.PlainURL, target.Host, serve(t, func(client net.Conn) {
		server, err := net.Dial("tcp", target.Host)
		if err != nil {
			return
		}
		defer server.Close()
		go func() { _, _ = io.Copy(server, io.TeeReader(client, r)) }()
		_, _ = io.CopyN(client, server, r.limit.Load())
	}), 1)
	return r
}

func fill(t *testing.T, box *testserver.Mailbox, mails int) {
	for i := range mails {
		box.Deliver(t, "INBOX", fmt.Sprintf("From: %d@x\r\nSubject: %d\r\n\r\n%s", i%2, i, strings.Repeat("text\r\n", 100)))
	}
}

func TestBatches(t *testing.T) {
	box := testserver.IMAP(t)
	fill(t, box, batchMails+10)
	between := newRelay(t, box)
	config := Config{URL: between.url, Password: testserver.Password}
	all := read(t, config)
	for i, row := range all.rows {
		equal(t, row["subject"], fmt.Sprint(i))
	}
	if len(all.rows) != batchMails+10 || between.commands.Load() > 10 {
		t.Errorf("%d mails took %d commands", len(all.rows), between.commands.Load())
	}

	config.From = []string{"1@x"}
	some := read(t, config)
	contains(t, some.notes, "255 mails read 255 mails left out")
	equal(t, some.cursor, all.cursor)

	for _, limit := range []int64{10, 1500, 20_000, 100_000, 100_301} {
		between.limit.Store(limit)
		if got, err := tryRead(t, config, ""); err == nil {
			t.Errorf("cut after %d bytes: got %d rows and no error", limit, len(got.rows))
		}
	}
}

func TestMailDeletedMeanwhile(t *testing.T) {
	box := testserver.IMAP(t)
	box.Deliver(t, "INBOX", "Subject: fills a batch\r\n\r\n"+strings.Repeat("text\r\n", 300_000))
	fill(t, box, batchMails+1)
	in, err := Open(t.Context(), Config{URL: box.PlainURL, Password: testserver.Password}, Options{})
	must(t, err)
	r, err := in.Sources[0].Open(t.Context())
	must(t, err)
	must(t, r.Read(&record.Batch{}))

	_, err = box.Client.Select("INBOX", nil).Wait()
	must(t, err)
	deleted := &imap.StoreFlags{Op: imap.StoreFlagsAdd, Flags: []imap.Flag{imap.FlagDeleted}}
	must(t, box.Client.Store(imap.UIDSetNum(batchMails+1), deleted, nil).Close())
	must(t, box.Client.Expunge().Close())

	must(t, record.EachRow(r, func([]record.Value) error { return nil }))
	contains(t, r.(record.Describer).Notes(), "501 mails read")
	contains(t, r.(record.Describer).Notes(), "1 mail deleted")
}
