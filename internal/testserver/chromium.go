package testserver

import "testing"

// Chromium gives the path of the browser, which the test starts itself.
func Chromium(t testing.TB) string {
	t.Helper()
	return (&program{name: "chromium"}).find(t)
}
