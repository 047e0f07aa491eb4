package cli_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/garner/garner/internal/cli"
)

// onTerminal runs a command on a pseudo-terminal, and gives what that shows.
func (u *user) onTerminal(args ...string) string {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	must(u.t, err)
	defer screen.Close()
	must(u.t, unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	must(u.t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(u.t, err)
	go func() {
		defer terminal.Close()
		cli.Run(u.t.Context(), cli.Env{Args: args, Stdout: terminal, Stderr: terminal, Getenv: u.getenv})
	}()
	shown, _ := io.ReadAll(screen) // a closed terminal reads as an error
	return string(shown)
}

func TestOnATerminal(t *testing.T) {
	u := newUser(t)
	u.twoDays()
	contains(t, u.onTerminal("diff", "stock"), "qty: \x1b[31m5\x1b[0m -> \x1b[32m6\x1b[0m")
	contains(t, u.onTerminal("export", "stock", "--format", "xlsx"), "not for a terminal")
	shown := u.onTerminal("load", u.stock(100, 1), "--key", "id", "--dry-run")
	equal(t, strings.Count(shown, "+ id="), 40)
	contains(t, shown, "and 60 more", "100 new")
}
