package cli_test

import (
	"strings"
	"testing"
)

// checking writes a project that loads in.csv through a check.
func (u *user) checking(rule string) string {
	return u.copying("{file: in.csv}\n    steps: [check: "+rule+"]", "{table: t, key: id, max_rejects: 9}")
}

func (u *user) runWith(config, rows string) {
	u.t.Helper()
	u.file("in.csv", "id,n\n"+rows)
	u.ok("run", "-c", config)
}

func TestARetryLeavesWhatALaterRunConfirmed(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		// The long cell makes the input large enough for its known records to go unparsed.
		config, long := u.checking("n < 10"), strings.Repeat("x", 200)+",1\n"
		u.runWith(config, "a,1\nb,1\nc,1\n"+long)
		u.runWith(config, "a,20\nb,20\nc,20\nd,20\n"+long)
		u.runWith(config, "a,1\n"+long)
		u.runWith(config, "b,1\n")
		u.ok("rejects", "--retry", "-c", config)
		u.ok("rejects", "--retry", "-c", u.checking("n < 99"))
		equal(t, u.query("SELECT id, n FROM t WHERE id < 'x' ORDER BY id"), "a,1\nb,1\nc,20\nd,20")
		equal(t, u.query("SELECT count(*) FROM _garner_rejects"), "0")
	})
}

func TestRetriedRecordsCountInTheOrderInWhichTheyCame(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		config := u.checking("n < 10")
		u.runWith(config, "a,20\nb,30\nc,20\nc,30\nd,20\n")
		u.runWith(config, "a,30\nb,20\n")
		u.runWith(config, "d,21\n")
		u.ok("rejects", "--retry", "1", "-c", u.checking("n < 25"))
		u.ok("rejects", "--retry", "-c", config)
		u.ok("rejects", "--retry", "-c", u.checking("n < 99"))
		equal(t, u.query("SELECT id, n FROM t ORDER BY id"), "a,30\nb,20\nc,20\nd,21")
		equal(t, u.query("SELECT raw FROM _garner_rejects"), `"c,30"`)
	})
}

func TestForgetReachesTheRejectsOfAnExplodedRecord(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, u *user) {
		config := u.copying("{file: in.csv}\n    steps: [explode: {from: id, split: '|'}, check: id != 'bob']", "{table: t, key: id, max_rejects: 9}")
		u.runWith(config, "ann|bob,1\nbob,ann\n")
		u.ok("forget", "t", "ann")
		u.runWith(config, "bob|ann,2\n")
		equal(t, u.query("SELECT count(*) FROM _garner_rejects"), "3")
		equal(t, u.query("SELECT raw FROM _garner_rejects WHERE raw LIKE '%ann%' OR record LIKE '%ann%'"), `"bob,ann"`)
	})
}

func TestARejectDoesNotQuoteAVariableOfItsCheck(t *testing.T) {
	u := newUser(t)
	u.runWith(u.file("garner.yaml", `pipelines: {t: {from: {file: in.csv}, steps: [check: "id == '${GARNER_DB}'"], into: {max_rejects: 1}}}`), "a,1\n")
	contains(t, u.query("SELECT reason FROM _garner_rejects"), "the check id == '${GARNER_DB}' fails")
}
