package amqp

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"time"

	amqp091 "github.com/rabbitmq/amqp091-go"
)

// Config names a queue of a RabbitMQ broker.
type Config struct {
	// URL is amqp://USER:PASSWORD@HOST:PORT/VHOST, or amqps:// for TLS.
	URL string `yaml:"url" garner:"required"`
	// Queue is the queue to consume. It is declared, durable, if it does not exist.
	Queue string `yaml:"queue" garner:"required"`
	// Exchange is the exchange to bind the queue to. It is declared, as a durable topic exchange, if it does not exist.
	Exchange string `yaml:"exchange"`
	// Bindings lists the patterns of the routing keys to take from the exchange. The default is "#", which is all.
	Bindings []string `yaml:"bindings"`
	// DeadLetterQueue takes the messages that cannot be used. The default is the queue's name with ".dead" added.
	DeadLetterQueue string `yaml:"dead_letter_queue"`
	// Passive only checks that the queues and the exchange exist, for a user who may not declare or bind them.
	Passive bool `yaml:"passive" garner:"tuning"`
	// Batch is the most messages that commit together. The default is 5000.
	Batch int `yaml:"batch" garner:"tuning"`
	// Linger is how long a batch that is not full waits for more. The default is 40ms.
	Linger time.Duration `yaml:"linger" garner:"tuning"`
	// Prefetch is how many messages may be unacknowledged, and so in memory. The default is twice the batch, or fewer of large ones.
	Prefetch int `yaml:"prefetch" garner:"tuning"`
	// CAFile is a PEM file of the authorities to trust for amqps://, in place of the system's.
	CAFile string `yaml:"ca_file" garner:"tuning"`
	// CertFile is a PEM file with the certificate to show the broker.
	CertFile string `yaml:"cert_file" garner:"tuning"`
	// KeyFile is a PEM file with the key of that certificate.
	KeyFile string `yaml:"key_file" garner:"tuning"`
}

const (
	defaultBatch = 5000
	maxPrefetch  = 65535 // the protocol's limit
)

// Validate reports what is wrong with the settings. It touches neither files nor the network.
func (c Config) Validate() error {
	// The parser's own error quotes the URL, password and all.
	uri, err := amqp091.ParseURI(c.URL)
	switch full := c.withDefaults(); {
	case err != nil:
		return errors.New("url must look like amqp://USER:PASSWORD@HOST:PORT/VHOST, with signs such as / # ? in the password written as %2F %23 %3F")
	case c.Queue == "":
		return errors.New("queue must name a queue")
	case full.DeadLetterQueue == c.Queue:
		return errors.New("dead_letter_queue must not be the queue itself")
	case c.Exchange == "" && len(c.Bindings) > 0:
		return errors.New("bindings need an exchange")
	case c.Batch < 0 || c.Prefetch < 0 || c.Linger < 0 || max(c.Batch, c.Prefetch) > maxPrefetch:
		return fmt.Errorf("batch and prefetch lie between 1 and %d, and linger cannot be negative", maxPrefetch)
	case full.Prefetch < full.Batch:
		return errors.New("prefetch must be at least batch, or no batch would ever fill")
	case (c.CertFile == "") != (c.KeyFile == ""):
		return errors.New("cert_file and key_file go together")
	case uri.Scheme != "amqps" && c.CAFile+c.CertFile != "":
		return errors.New("ca_file and cert_file are for TLS, so the url must start with amqps://")
	}
	return nil
}

func (c Config) withDefaults() Config {
	c.Batch = cmp.Or(c.Batch, min(defaultBatch, cmp.Or(c.Prefetch, defaultBatch)))
	c.Prefetch = cmp.Or(c.Prefetch, min(2*c.Batch, maxPrefetch))
	c.Linger = cmp.Or(c.Linger, 40*time.Millisecond)
	c.DeadLetterQueue = cmp.Or(c.DeadLetterQueue, c.Queue+".dead")
	if c.Exchange != "" && len(c.Bindings) == 0 {
		c.Bindings = []string{"#"}
	}
	return c
}

// tls gives nil where the URL says all. The files are read for each connection, so they may be renewed.
func (c *Config) tls() (*tls.Config, error) {
	if c.CAFile+c.CertFile == "" {
		return nil, nil
	}
	config := &tls.Config{}
	if c.CAFile != "" {
		pem, err := os.ReadFile(c.CAFile)
		if err != nil {
			return nil, err
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s holds no certificate in PEM", c.CAFile)
		}
	}
	if c.CertFile != "" {
		certificate, err := tls.LoadX509KeyPair(c.CertFile, c.KeyFile)
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{certificate}
	}
	return config, nil
}
