package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"github.com/garner/garner/internal/idleconn"
)

var imapPorts = map[string]string{"imaps": "993", "imap": "143"}

// account is where and as whom to log in.
type account struct {
	name                         string // with no user or password
	address, host, folder        string
	user, password, token, trust string
	startsPlain                  bool
	timeout                      time.Duration
}

func (c *Config) account() (*account, error) {
	u, err := url.Parse(strings.TrimSpace(c.URL))
	// An @ in the path is a password with a slash in it, unless the user is known anyway.
	if err != nil || imapPorts[u.Scheme] == "" || u.Hostname() == "" || u.RawQuery+u.Fragment != "" ||
		u.User == nil && c.User == "" && strings.Contains(u.Path, "@") {
		return nil, errors.New("url must be imaps://USER@HOST/FOLDER, with any of / # ? % in a name percent-encoded, and the password under password")
	}
	inURL, _ := u.User.Password()
	a := &account{
		address: net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), imapPorts[u.Scheme])), host: u.Hostname(),
		folder: cmp.Or(strings.Trim(u.Path, "/"), "INBOX"), startsPlain: u.Scheme == "imap",
		user: cmp.Or(c.User, u.User.Username()), password: cmp.Or(c.Password, inURL), token: c.Token,
		trust: c.CAFile, timeout: cmp.Or(c.Timeout, time.Minute),
	}
	a.name = u.Scheme + "://" + u.Host + "/" + a.folder
	switch {
	case a.user == "":
		return nil, errors.New("name the user, as in imaps://USER@HOST/FOLDER or under user")
	case (a.password == "") == (a.token == ""):
		return nil, errors.New("give either password or token")
	}
	return a, nil
}

// connect gives a client that has logged in. The connection lasts until ctx ends.
func (a *account) connect(ctx context.Context) (*imapclient.Client, error) {
	secure, err := a.tlsConfig()
	if err != nil {
		return nil, err
	}
	conn, err := idleconn.Dialer(a.timeout)(ctx, "tcp", a.address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	client, err := a.greet(ctx, conn, secure)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return nil, fmt.Errorf("%w; if the server has its own certificate or authority, name that under ca_file", err)
	}
	if err != nil {
		return nil, err
	}
	if a.token != "" {
		err = client.Authenticate(bearer{a.user, a.token})
	} else {
		err = client.Login(a.user, a.password).Wait()
	}
	if refusal, ok := errors.AsType[*imap.Error](err); ok {
		said := strings.ReplaceAll(refusal.Text, a.password+a.token, "***")
		return nil, fmt.Errorf("the server refused the login (%s); check the user and password", said)
	}
	return client, err
}

// greet makes the connection safe for a password.
func (a *account) greet(ctx context.Context, conn net.Conn, secure *tls.Config) (*imapclient.Client, error) {
	if a.startsPlain && (a.trust != "" || !conn.RemoteAddr().(*net.TCPAddr).IP.IsLoopback()) {
		client, err := imapclient.NewStartTLS(conn, &imapclient.Options{TLSConfig: secure})
		if err != nil {
			return nil, fmt.Errorf("STARTTLS failed, and no password is sent without it (try imaps://): %w", err)
		}
		return client, nil
	}
	if !a.startsPlain {
		encrypted := tls.Client(conn, secure)
		if err := encrypted.HandshakeContext(ctx); err != nil {
			if _, notTLS := errors.AsType[tls.RecordHeaderError](err); notTLS {
				return nil, errors.New("this port does not speak TLS; use port 993, or imap:// for STARTTLS")
			}
			return nil, err
		}
		conn = encrypted
	}
	client := imapclient.New(conn, nil)
	return client, client.WaitGreeting()
}

func (a *account) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{ServerName: a.host, MinVersion: tls.VersionTLS12}
	if a.trust == "" {
		return config, nil
	}
	certificates, err := os.ReadFile(a.trust)
	if err != nil {
		return nil, fmt.Errorf("ca_file: %w", err)
	}
	if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(certificates) {
		return nil, fmt.Errorf("ca_file: %s holds no certificate in PEM form", a.trust)
	}
	return config, nil
}

// bearer is the XOAUTH2 login of Gmail and Microsoft 365.
type bearer struct{ user, token string }

func (b bearer) Start() (string, []byte, error) {
	return "XOAUTH2", []byte("user=" + b.user + "\x01auth=Bearer " + b.token + "\x01\x01"), nil
}

// Next is asked only after a failure, which an empty answer has the server report.
func (bearer) Next([]byte) ([]byte, error) { return []byte{}, nil }
