package mysqlconn

import (
	"strings"
	"testing"
)

var statements = map[string]bool{
	"select 1":                            true,
	" (SELECT 1) UNION (SELECT 2); -- a":  true,
	"# a\nWITH a AS (SELECT 1) TABLE a":   true,
	"SELECT 'into;', \"into\", `into`":    true,
	"SELECT 1--1; DO 1":                   false,
	`SELECT '\' INTO OUTFILE 'a'`:         false,
	"SELECT 1.0INTO OUTFILE 'a'":          false,
	"SELECT 1 /*! INTO DUMPFILE 'a' */":   false,
	"/* SELECT */ SET GLOBAL read_only=1": false,
	"-- SELECT":                           false,
}

func TestCheckQuery(t *testing.T) {
	for statement, allowed := range statements {
		if err := CheckQuery(statement); (err == nil) != allowed {
			t.Errorf("%q: %v", statement, err)
		}
	}
}

func FuzzCheckQuery(f *testing.F) {
	for statement := range statements {
		f.Add(statement)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if CheckQuery("SELECT 1; DO "+text) == nil {
			t.Errorf("a second statement passes with %q", text)
		}
		if quoted := Literal(text); CheckQuery("SELECT "+quoted) != nil || CheckQuery("SELECT "+quoted+" INTO @a") == nil {
			t.Errorf("%s is not read as one constant", quoted)
		}
	})
}

func TestURLs(t *testing.T) {
	config, err := parseURL("mariadb://me:p%2Fw@[::1]/shop?ssl-mode=REQUIRED")
	if err != nil || config.Passwd != "p/w" || config.Addr != "[::1]:3306" || config.DBName != "shop" || config.TLSConfig != "skip-verify" {
		t.Errorf("got %+v, %v", config, err)
	}
	for url, word := range map[string]string{
		"mysql://me:secret@db":                   "no database",
		"mysql://me:secret@tcp(db:3306)/shop":    "USER:PASSWORD@HOST",
		"mysql://db/shop?passwd=secret":          "unknown option",
		"mysql://me:secret@db/shop?ssl-mode=yes": "verify_identity",
		"mysql://me:secret@db/shop?ssl-ca=none":  "none",
	} {
		if _, err := Open(url); err == nil || !strings.Contains(err.Error(), word) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", url, err)
		}
	}
}
