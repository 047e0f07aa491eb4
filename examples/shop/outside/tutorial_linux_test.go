package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/garner/garner/internal/cli"
	"github.com/garner/garner/internal/testserver"
)

const root = "../../.."

// TestMain lets the test program stand in for the two programs that the pages build.
func TestMain(m *testing.M) {
	switch filepath.Base(os.Args[0]) {
	case "garner":
		os.Exit(cli.Main(nil))
	case "stand-in":
		os.Args = append(os.Args, "-listen", os.Getenv("OUTSIDE"))
		main()
	default:
		os.Exit(m.Run())
	}
}

// preamble spares the builds, and keeps the server off its usual port and out of the foreground.
const preamble = `set -e
go() { case "$*" in
  "run ./cmd/garner "*) shift 2; garner "$@" ;;
  "build -o stand-in ./outside") ln -s "$PROGRAM" stand-in ;;
  "install "*/cmd/garner*) ;;
  *) echo "the test does not know: go $*"; return 1 ;;
esac; }
make() { grep -q "^$1:" "$ROOT/Makefile"; }
garner() { if [ "$1" = serve ]; then command garner "$@" --listen "$SITE" >serve.log 2>&1 & else command garner "$@"; fi; }
`

var blocks = regexp.MustCompile("(?ms)^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// follow runs the sh blocks of a page in one shell, in a copy of the examples. Each line of a text block
// right below one must be in its output, in order.
func follow(t *testing.T, page string, env ...string) {
	dir, bin := t.TempDir(), t.TempDir()
	program, err := os.Executable()
	must(t, err)
	checkout, err := filepath.Abs(root)
	must(t, err)
	must(t, os.Symlink(program, filepath.Join(bin, "garner")))
	must(t, os.CopyFS(filepath.Join(dir, "examples"), os.DirFS(filepath.Join(root, "examples"))))
	// On an address of its own, nothing else can take the ports.
	host := fmt.Sprintf("127.%d.%d.%d", 1+rand.N(250), rand.N(250), 1+rand.N(250))
	moved := strings.NewReplacer("127.0.0.1:8900", host+":18900", "127.0.0.1:8080", host+":18080")
	config := filepath.Join(dir, "examples", "shop", "garner.yaml")
	text, err := os.ReadFile(config)
	must(t, err)
	must(t, os.WriteFile(config, []byte(moved.Replace(string(text))), 0o600))

	text, err = os.ReadFile(filepath.Join(root, page))
	must(t, err)
	steps, script := blocks.FindAllStringSubmatch(moved.Replace(string(text)), -1), preamble
	for _, step := range steps {
		script += step[1] + "echo '<end of block>'\n"
	}
	log, err := os.Create(filepath.Join(bin, "log"))
	must(t, err)
	defer log.Close()
	shell := exec.CommandContext(t.Context(), "bash", "-c", script)
	shell.Dir, shell.Stdout, shell.Stderr, shell.SysProcAttr = dir, log, log, &syscall.SysProcAttr{Setpgid: true}
	shell.Env = append([]string{
		"PATH=" + bin + ":" + os.Getenv("PATH"), "PROGRAM=" + program, "ROOT=" + checkout, "OUTSIDE=" + host + ":18900", "SITE=" + host + ":18080",
	}, env...)
	must(t, shell.Start())
	failure := shell.Wait()
	_ = syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) // what it left running, if anything
	text, err = os.ReadFile(log.Name())
	must(t, err)
	if failure != nil || len(steps) == 0 {
		t.Fatalf("%d blocks: %v\n%s", len(steps), failure, text)
	}
	for i, output := range strings.Split(string(text), "<end of block>")[:len(steps)] {
		rest, found := output, false
		for want := range strings.Lines(steps[i][2]) {
			if _, rest, found = strings.Cut(rest, strings.TrimSpace(want)); !found {
				t.Fatalf("%sgave\n%s\nwhich lacks\n%s", steps[i][1], output, want)
			}
		}
	}
}

func TestTheREADME(t *testing.T) { follow(t, "README.md") }

func TestTheTutorial(t *testing.T) {
	broker, _ := testserver.RabbitMQ(t)
	t.Run("sqlite", func(t *testing.T) { follow(t, "docs/tutorial.md", "AMQP_URL="+broker) })
	t.Run("postgres", func(t *testing.T) {
		follow(t, "docs/tutorial.md", "AMQP_URL="+broker, "GARNER_DB="+testserver.Postgres(t))
	})
}
