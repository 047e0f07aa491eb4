package cli_test

import (
	"fmt"
	"strings"
	"testing"

	amqp091 "github.com/rabbitmq/amqp091-go"

	"github.com/garner/garner/internal/testserver"
)

// labProject gives a garner.yaml with a source, and more keys for the resources step.
func (u *user) labProject(from, keys string) string {
	return u.file("garner.yaml", fmt.Sprintf(`pipelines:
  lab:
    from: %s
    steps:
      - resources: {id: uuid, time: date, %s}
    into: {prefix: ""}
`, from, keys))
}

func fromQueue(url, name string) string {
	return fmt.Sprintf(`{amqp: {url: %q, queue: %s, exchange: %[2]s, bindings: ["#"]}}`, url, name)
}

func TestMessagesFromAFile(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		u.file("in.jsonl", `{"date":"2025-01-02 00:00:00 UTC","sample":{"uuid":"a","n":2,"dna":null}}
{"date":"2025-01-01 00:00:00 UTC","sample":{"uuid":"a","n":1,"date":"own","dna":{"x":5}}}
{"date":1735862400,"tube":{"uuid":"secret-t","name":"hush","wells":{"A1":[{"ul":3,"sample":{"uuid":"b","n":7}}]}}}
{"sample":{"uuid":"c","n":1}}
{"sample":{"uuid":"c","n":0}}
{"sample":{"uuid":"c","n":1}}
{"sample":{"uuid":"c","n":1}}
{"date":"2025-01-05T00:00:00.000000001Z","sample":{"uuid":"d","n":1}}
{"date":"2025-01-05T00:00:00.000000002Z","sample":{"uuid":"d","date":"later"}}
{"date":"2025-01-06","samples":[{"uuid":"e"},{"uuid":""}]}
`)
		const from, state = "{file: in.jsonl}", "SELECT uuid, n, dna_x, date, message_position FROM sample ORDER BY uuid"
		u.fails(1, "line 10", "run", "-c", u.labProject(from, "types: [sample, tube]"))
		project := u.labProject(from, "types: [sample, tube], max_rejects: 1")
		for _, command := range []string{"run", "run", "rebuild"} {
			u.ok(command, "lab", "-c", project)
			equal(t, u.query(state), "a,2,,own,\nb,7,,,A1\nc,1,,,\nd,1,,later,")
			equal(t, u.query("SELECT uuid, count(*) FROM sample_history GROUP BY uuid ORDER BY uuid"), "a,2\nb,1\nc,3\nd,2")
			equal(t, strings.Count(u.ok("rejects", "--format", "csv"), "the key is empty"), 1)
		}

		before := u.query(state)
		u.fails(1, "was good is now bad", "rebuild", "lab", "-c", u.labProject(from, "types: {sample: {steps: [check: n < 7]}, tube: }"))
		equal(t, u.query(state), before)

		u.ok("forget", "tube", "secret-t")
		u.ok("forget", "tube", "secret-t", "--lift") // so only the archive keeps it out
		u.ok("rebuild", "lab", "-c", u.labProject(from, "types: {sample: {steps: [map: {uuid: , amount: n}]}, tube: }"))
		equal(t, u.query("SELECT count(*) FROM tube_history"), "0")
		equal(t, u.query("SELECT uuid, amount FROM sample ORDER BY uuid"), "a,2\nb,7\nc,1\nd,1")
		u.fails(1, "", "sql", "SELECT dna_x FROM sample")

		u.ok("load", u.file("sizes.csv", "n,size\n7,big\n"), "--key", "n")
		u.ok("rebuild", "lab", "-c", u.labProject(from, "types: {sample: {steps: [lookup: {table: sizes, on: [n], take: [size]}]}}"))
		equal(t, u.query("SELECT uuid FROM sample WHERE size = 'big'"), "b")

		project = u.labProject(from, "types: [sample, tube]")
		u.ok("load", u.file("more.csv", "uuid,message_time\nz,2025-01-01T00:00:00Z\n"), "--table", "sample")
		u.fails(1, "--force", "rebuild", "lab", "-c", project)
	})
}

func TestPoisonAndExpiredMessagesAreDeadLettered(t *testing.T) {
	u := newUser(t)
	url, name := testserver.RabbitMQ(t)
	const keys = `wait: 1ms, archive: false, types: {sample: {type: {n: int}}, label: {table: sample, lookup: [n]}}`
	project := u.labProject(fromQueue(url, name), keys)
	u.ok("run", "lab", "-c", project, "--until-empty")
	var wide strings.Builder
	for i := range 1100 {
		fmt.Fprintf(&wide, `,"field_%d":1`, i)
	}
	bodies := []string{
		`{"sample":{"uuid":"a","n":1}}`, `{"sample":{"uuid":"b","n":"many"}}`, "\xff\x00", `{"date":"soon","sample":{"uuid":"b"}}`,
		`{"sample":{"uuid":"b"` + wide.String() + `}}`, `{"label":{"uuid":"l","n":9}}`, `{"sample":{"uuid":"c","n":3}}`,
	}
	channel := testserver.Channel(t, url)
	testserver.Publish(t, channel, name, len(bodies), func(i int) (string, amqp091.Publishing) {
		return "lab.create", amqp091.Publishing{Body: []byte(bodies[i]), Headers: amqp091.Table{"n": int32(i), "none": nil}}
	})
	// This user may not declare, and need not.
	reader := strings.Replace(fromQueue(strings.Replace(url, testserver.User, testserver.Reader, 1), name), "}}", ", passive: true}}", 1)
	u.ok("run", "lab", "-c", u.labProject(reader, keys), "--until-empty")
	equal(t, u.query("SELECT uuid FROM sample ORDER BY uuid"), "a\nc")
	contains(t, u.ok("rejects", "--format", "csv"), "is not of type int", "invalid JSON", "is not a time", "1000 columns", "gave up after")
	for range 5 {
		letter, ok, err := channel.Get(name+".dead", true)
		if must(t, err); !ok {
			t.Fatal("a dead letter is missing")
		}
		equal(t, string(letter.Body), bodies[letter.Headers["n"].(int32)])
	}
	u.fails(1, "archive was turned off", "rebuild", "lab", "-c", project)

	got := u.run("run", "lab", "-c", u.labProject(fromQueue(strings.Replace(url, testserver.Password, "hunter2", 1), name), keys))
	if got.code != 1 || strings.Contains(got.stderr, "hunter2") {
		t.Errorf("with a wrong password: %+v", got)
	}
}
