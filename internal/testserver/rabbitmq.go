package testserver

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"syscall"
	"testing"

	amqp091 "github.com/rabbitmq/amqp091-go"
)

// RabbitMQ gives the URL of a broker, and a name that no other test uses for a queue or an exchange.
func RabbitMQ(t testing.TB) (url, name string) {
	t.Helper()
	s := rabbitMQ.sharedServer(t)
	return s.Fresh(t), fmt.Sprint("queue", s.names.Add(1))
}

// PrivateRabbitMQ starts a broker for this test alone.
func PrivateRabbitMQ(t testing.TB) *Server {
	t.Helper()
	return rabbitMQ.privateServer(t, nil)
}

// Reader is an account of RabbitMQ, with [Password], that may consume and publish, but not declare.
const Reader = "reader"

const rabbitDefinitions = `{
"vhosts": [{"name": "/"}],
"users": [{"name": %[1]q, "password": %[3]q, "tags": ""}, {"name": %[2]q, "password": %[3]q, "tags": ""}],
"permissions": [
  {"user": %[1]q, "vhost": "/", "configure": ".*", "write": ".*", "read": ".*"},
  {"user": %[2]q, "vhost": "/", "configure": "^$", "write": "^amq\\.default$", "read": ".*"}]}`

// rabbitScript runs the broker in place of the shell, beside a port mapper of its own that ends with it:
// the broker holds the only writing end of the pipe on which the mapper's keeper waits.
const rabbitScript = `
export ERL_EPMD_ADDRESS=127.0.0.1 ERL_EPMD_PORT=$2 RABBITMQ_DIST_PORT=$3 RABBITMQ_NODENAME=garner@localhost
export RABBITMQ_CONFIG_FILE=$HOME/rabbitmq.conf RABBITMQ_CONF_ENV_FILE=$HOME/none RABBITMQ_ADVANCED_CONFIG_FILE=$HOME/none.config
export RABBITMQ_MNESIA_BASE=$HOME/data RABBITMQ_LOG_BASE=$HOME RABBITMQ_LOGS=- RABBITMQ_ENABLED_PLUGINS_FILE=$HOME/plugins
export RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS="-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none"
export RUNNING_UNDER_SYSTEMD=true # keeps the start script from forking
printf 'listeners.tcp.1 = 127.0.0.1:%s\nload_definitions = %s/definitions.json\n' "$1" "$HOME" >rabbitmq.conf
rm -f alive; mkfifo alive
(epmd & read -r _ <alive; kill $!) &
exec 9>alive
until epmd -names >/dev/null 2>&1; do sleep 0.1; done
exec "$0"`

var rabbitMQ = &program{
	name: "rabbitmq-server",
	// What Debian puts on the PATH only runs the real script as the system's own broker.
	folders:      []string{"/usr/lib/rabbitmq/bin", "/opt/homebrew/opt/rabbitmq/sbin"},
	foldersFirst: true,
	script:       rabbitScript,
	crash:        syscall.SIGKILL,
	prepare: func(s *Server) error {
		return errors.Join(s.write("definitions.json", fmt.Sprintf(rabbitDefinitions, User, Reader, Password)), s.write("plugins", "[]."))
	},
	args: func(s *Server) []string {
		mapper, _ := freePort() // with 0 the start fails, and is tried again
		distribution, _ := freePort()
		return []string{strconv.Itoa(s.port), strconv.Itoa(mapper), strconv.Itoa(distribution)}
	},
	ping: func(_ context.Context, s *Server) error {
		conn, err := amqp091.Dial(rabbitURL(s))
		if err != nil {
			return err
		}
		return conn.Close()
	},
	fresh: func(_ testing.TB, s *Server, _ string) string { return rabbitURL(s) },
}

func rabbitURL(s *Server) string { return fmt.Sprintf("amqp://%s:%s@%s/", User, Password, s.Addr()) }

// Channel gives a channel to a broker, with confirms on. It ends with the test.
func Channel(t testing.TB, url string) *amqp091.Channel {
	t.Helper()
	conn, err := amqp091.Dial(url)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	channel, err := conn.Channel()
	must(t, err)
	must(t, channel.Confirm(false))
	return channel
}

// Publish sends persistent messages, and returns when the broker has them. at gives each one's routing key and content.
func Publish(t testing.TB, channel *amqp091.Channel, exchange string, count int, at func(i int) (string, amqp091.Publishing)) {
	t.Helper()
	confirmations := make([]*amqp091.DeferredConfirmation, count)
	for i := range count {
		key, content := at(i)
		content.DeliveryMode = amqp091.Persistent
		var err error
		confirmations[i], err = channel.PublishWithDeferredConfirm(exchange, key, false, false, content)
		must(t, err)
	}
	for _, confirmation := range confirmations {
		if !confirmation.Wait() {
			t.Fatal("the broker did not take a message")
		}
	}
}
