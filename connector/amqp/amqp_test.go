package amqp_test

import (
	"crypto/tls"
	"encoding/pem"
	"io"
	"net"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	amqp091 "github.com/rabbitmq/amqp091-go"

	"github.com/garner/garner/connector/amqp"
	"github.com/garner/garner/internal/testserver"
	"github.com/garner/garner/message"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// behindTLS gives the settings that reach a broker through TLS.
func behindTLS(t *testing.T, broker, queue string) amqp.Config {
	lender := httptest.NewTLSServer(nil) // of a certificate
	lender.Close()
	listener, address := must(tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: lender.TLS.Certificates})), must(url.Parse(broker))
	t.Cleanup(func() { _ = listener.Close() })
	target := address.Host
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			server := must(net.Dial("tcp", target))
			go func() { _, _ = io.Copy(client, server); _ = client.Close() }()
			go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
		}
	}()
	address.Scheme, address.Host = "amqps", listener.Addr().String()
	config := amqp.Config{URL: address.String(), Queue: queue, CAFile: filepath.Join(t.TempDir(), "ca.pem")}
	must(0, os.WriteFile(config.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), 0o600))
	return config
}

func TestAQueueOverTLSLeavesWhatExistsAndMendsWhatIsDeleted(t *testing.T) {
	broker, name := testserver.RabbitMQ(t)
	channel, config := testserver.Channel(t, broker), behindTLS(t, broker, name)
	config.Exchange = name
	must(0, channel.ExchangeDeclare(name, "fanout", false, false, false, false, nil))
	must(channel.QueueDeclare(name, true, false, false, false, amqp091.Table{"x-max-length": int32(9)}))
	if _, err := amqp.Open(t.Context(), amqp.Config{URL: config.URL, Queue: name}, nil); err == nil || !strings.Contains(err.Error(), "certificate") {
		t.Fatalf("with an unknown authority: %v", err)
	}
	queue := must(amqp.Open(t.Context(), config, nil))
	defer queue.Close()

	must(channel.QueueDelete(name, false, false, false))
	for queue.Status().Reconnects == 0 {
		must(queue.Receive(t.Context(), nil, 10*time.Millisecond))
	}
	testserver.Publish(t, channel, name, 1, func(int) (string, amqp091.Publishing) { return "a.b", amqp091.Publishing{Body: []byte("x")} })
	got := must(queue.Receive(t.Context(), nil, time.Minute))
	must(channel.QueueDelete(name+".dead", false, false, false))
	must(0, queue.DeadLetter(t.Context(), []message.Letter{{Message: got[0], Reason: "why"}}))
	if letter, _, err := channel.Get(name+".dead", true); string(letter.Body) != "x" || letter.Headers[amqp.RoutingKeyHeader] != "a.b" {
		t.Errorf("the dead letter is %+v, %v", letter, err)
	}
}

func TestABadURLIsNotQuoted(t *testing.T) {
	err := amqp.Config{URL: "amqp://me:hunter/2@host", Queue: "q"}.Validate()
	if err == nil || strings.Contains(err.Error(), "hunter") {
		t.Error(err)
	}
}

func TestLargeMessagesComeOnceAndInOrderWhilePrefetchFollowsTheirSize(t *testing.T) {
	const large, all = 40, 400
	broker, name := testserver.RabbitMQ(t)
	config := amqp.Config{URL: broker, Queue: name, Linger: time.Second, Batch: 100}
	must(0, must(amqp.Open(t.Context(), config, nil)).Close())
	testserver.Publish(t, testserver.Channel(t, broker), "", all, func(i int) (string, amqp091.Publishing) {
		return name, amqp091.Publishing{MessageId: strconv.Itoa(i), Body: make([]byte, map[bool]int{true: 1 << 20}[i < large])}
	})
	queue := must(amqp.Open(t.Context(), config, nil))
	defer queue.Close()
	for next := 0; next < all; queue.Ack() {
		for _, m := range must(queue.Receive(t.Context(), nil, time.Minute)) {
			if m.ID != strconv.Itoa(next) || m.Redelivered || m.RoutingKey != "" {
				t.Fatalf("message %d has the id %s and the routing key %q; redelivered: %t", next, m.ID, m.RoutingKey, m.Redelivered)
			}
			next++
		}
	}
	if !queue.Acknowledged() || !queue.Empty(t.Context()) {
		t.Error("messages are left")
	}
}
