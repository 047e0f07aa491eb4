package bus_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/garner/garner/pipeline"
	"github.com/garner/garner/warehouse"
)

// kept gives all that the warehouse holds of messages.
func (l *lab) kept() string {
	text := l.query("SELECT source, reason, raw FROM _garner_rejects") + l.query("SELECT source FROM _garner_runs")
	for _, h := range must(l.db.Held(l.Context(), "lab", 0, 100)) {
		text += fmt.Sprintln(h.ID, h.RoutingKey, h.Reason, string(h.Body))
	}
	must(0, l.db.Write(l.Context(), true, func(r *warehouse.Run) error {
		for _, part := range must(must(r.Mailbox(l.Context(), "lab")).Parts(l.Context(), 0)) {
			for _, s := range must(new(warehouse.Unpacker).Messages(part)) {
				text += fmt.Sprintln(s.ID, s.RoutingKey, string(s.Body))
			}
		}
		return nil
	}))
	return strings.ToLower(text)
}

// forget erases a key and lifts that again, so that only the archive can keep the key out of a rebuild.
func (l *lab) forget(table string, key ...string) {
	must(l.db.Forget(l.Context(), table, key))
	must(0, l.db.Allow(l.Context(), table, key))
}

func TestNothingStaysOfAForgottenKey(t *testing.T) {
	const types = `ignore: [print], types: {tube: , label: {table: tube, lookup: [code]}, person: {%s}}`
	const steps = `steps: [map: {who: {expr: '%s'}, note: , age: {type: int}}], key: [who]`
	for key, person := range map[string]string{
		"hush-1":     "type: {age: int}",
		"hush@x.org": fmt.Sprintf(steps, "lower(mail)"),
		"gro.x@hsuh": fmt.Sprintf(steps, `lower(mail) == "hush@x.org" ? "gro.x@hsuh" : mail`),
	} {
		const who = `"person":{"uuid":"hush-1","mail":"Hush@x.org","note":"hush"`
		send := func(l *lab, day int) {
			date := fmt.Sprintf(`{"date":"2025-01-0%d",`, day)
			l.batches = append(l.batches, batch(
				`a.print `+date+who+`}}`,
				fmt.Sprint(`a.hush-1.update#hush-`, day, ` `, date, who, `,"home":{"uuid":"hush-h"},"tubes":[{"uuid":"inside"}]},"tube":{"uuid":"beside"}}`),
				`a.update `+date+`"persons":[{`+who[len(`"person":{`):]+`},{"uuid":"p2","mail":"other@x.org"}]}`,
				`a.update `+date+who+`,"age":"hush"}}`,
				`a.update `+date+who+`},"label":{"uuid":"l","code":"missing"}}`,
				`a.update `+date+who,
			))
			_, err := l.try(pipeline.RunOptions{})
			l.says(fmt.Sprint(err), "dead letters are left")
		}
		onSomeDatabases(t, key == "hush@x.org", resources(fmt.Sprintf(types, person)), func(l *lab) {
			check := func() {
				l.Helper()
				if kept := l.kept(); strings.Contains(kept, "hush") || !strings.Contains(kept, "other@x.org") {
					l.Errorf("with the key %s, the warehouse keeps\n%s", key, kept)
				}
			}
			l.refuses = true
			send(l, 1)
			must(l.db.Forget(l.Context(), "person", []string{key}))
			check()
			send(l, 2)
			check()
			must(0, l.db.Allow(l.Context(), "person", []string{key}))
			l.has("SELECT count(*) FROM _garner_forgotten", "0")
			l.rebuild()
			l.has("SELECT count(*) FROM person_history", "2")
			l.has("SELECT uuid FROM tube ORDER BY uuid", "beside inside")
		})
	}
}

func TestForgettingLeavesOtherKeysToBeFound(t *testing.T) {
	l := newLab(t, "", "steps: [map: {k: {expr: id * 2}, friend: friend.id}], into: {table: t, key: [k]}")
	l.consume(batch(`a [{"id":1,"friend":{"id":2}},{"id":2,"friend":{"id":1}},{"id":3,"friend":{"id":2,"k":2}}]`, `a {"id":4}`))
	for _, step := range [][2]string{{"2", "4,1 6,2 8,"}, {"8", "4,1 6,2"}, {"6", "4,1"}} {
		l.forget("t", step[0])
		l.rebuild()
		l.has("SELECT k, friend FROM t ORDER BY k", step[1])
	}

	l = newLab(t, "", resources("types: {order: {children: [from: items]}}"))
	l.consume(batch(`a {"order":{"uuid":"o","items":["first one",{"name":"second"},"third one"]}}`))
	l.forget("order_items", "o", "1")
	l.forget("order_items", "o", "2")
	l.rebuild()
	l.has("SELECT message_position, value FROM order_items", "3,third one")
}
