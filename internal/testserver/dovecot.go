package testserver

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"os/user"
	"syscall"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2/imapclient"
)

// Mailbox is an empty account on an IMAP server. Its password, and its OAuth2 token, is [Password].
type Mailbox struct {
	// URL leads to its INBOX over TLS, and PlainURL to a port that offers STARTTLS. Neither holds the password.
	URL, PlainURL string
	// CAFile holds the server's certificate, which is for 127.0.0.1.
	CAFile string
	// Client has logged in, for the test to arrange and inspect the account.
	Client *imapclient.Client
}

// IMAP gives a fresh account on a Dovecot server.
func IMAP(t testing.TB) *Mailbox {
	t.Helper()
	s := dovecot.sharedServer(t)
	name := s.Fresh(t)
	client, err := dovecotLogin(t.Context(), s, name)
	must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	return &Mailbox{
		URL: fmt.Sprintf("imaps://%s@127.0.0.1:%d/INBOX", name, s.tlsPort), PlainURL: fmt.Sprintf("imap://%s@%s/INBOX", name, s.Addr()),
		CAFile: s.file("certificate.pem"), Client: client,
	}
}

// Deliver adds mails to a folder.
func (m *Mailbox) Deliver(t testing.TB, folder string, mails ...string) {
	t.Helper()
	for _, mail := range mails {
		command := m.Client.Append(folder, int64(len(mail)), nil)
		_, writeErr := command.Write([]byte(mail))
		must(t, errors.Join(writeErr, command.Close()))
		_, err := command.Wait()
		must(t, err)
	}
}

var dovecot = &program{
	name:      "dovecot",
	folders:   []string{"/usr/sbin", "/usr/local/sbin"},
	crash:     syscall.SIGTERM, // SIGKILL would leave its children behind
	prepare:   writeCertificate,
	configure: configureDovecot,
	args:      func(s *Server) []string { return []string{"-F", "-c", s.file("dovecot.conf")} },
	ping: func(ctx context.Context, s *Server) error {
		client, err := dovecotLogin(ctx, s, User)
		if err == nil {
			_ = client.Close()
		}
		return err
	},
	fresh: func(_ testing.TB, _ *Server, name string) string { return name + "@example.org" },
}

// dovecotConfig is for Dovecot 2.3 without root. Any user name logs in, and gets a mailbox of its own.
const dovecotConfig = `
base_dir = %[1]s/run
state_dir = %[1]s/state
log_path = /dev/stderr
default_internal_user = %[2]s
default_login_user = %[2]s
default_internal_group = %[3]s
protocols = imap
listen = 127.0.0.1
ssl_cert = <%[1]s/certificate.pem
ssl_key = <%[1]s/key.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
first_valid_uid = 1
mail_location = sdbox:~/mail
mail_fsync = never
passdb {
  driver = static
  args = password=%[4]s nodelay=y
}
userdb {
  driver = static
  args = home=%[1]s/users/%%u
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  inet_listener imap {
    port = %[5]d
  }
  inet_listener imaps {
    port = %[6]d
  }
}
`

func configureDovecot(s *Server) (err error) {
	if s.tlsPort, err = freePort(); err != nil {
		return err
	}
	id := os.Geteuid()
	if id == 0 {
		id = nobody
	}
	owner, err := user.LookupId(fmt.Sprint(id))
	if err != nil {
		return err
	}
	group, err := user.LookupGroupId(owner.Gid)
	if err != nil {
		return err
	}
	return s.write("dovecot.conf", fmt.Sprintf(dovecotConfig, s.dir, owner.Username, group.Name, Password, s.port, s.tlsPort))
}

func dovecotLogin(ctx context.Context, s *Server, name string) (*imapclient.Client, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", s.Addr())
	if err != nil {
		return nil, err
	}
	client := imapclient.New(conn, nil)
	if err := client.Login(name, Password).Wait(); err != nil {
		return nil, errors.Join(err, client.Close())
	}
	return client, nil
}

func writeCertificate(s *Server) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	return errors.Join(certificateErr, keyErr,
		s.write("certificate.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}))),
		s.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))))
}
