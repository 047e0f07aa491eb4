// Package testserver runs real servers for tests, each from its installed program, in a temporary
// folder and on a free loopback port.
//
// Most tests want [Postgres] or [MySQL], which give a fresh database on a server that the whole test
// process shares. A test that kills its server starts a private one, and one that cuts connections
// goes through a [Proxy]. No server outlives the test process, however that ends.
//
// A test whose program is not installed is skipped, but fails where the variable CI is set.
// To add a kind of server, describe it as a program in a file of its own, as postgres.go does.
package testserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// The account that every server is set up with. It may do anything.
const (
	User     = "garner"
	Password = "s3cret-of-the-tests"
)

const patience = 2 * time.Minute

// nobody is who servers run as when the tests run as root, which several servers refuse to be.
const nobody = 65534

// program describes one kind of server.
type program struct {
	// name is the server's executable, which is looked for on the PATH and then in folders, a list of patterns.
	name    string
	folders []string
	// byLink says that the executable is a link whose name tells its target what to be.
	byLink bool
	// foldersFirst prefers them to the PATH.
	foldersFirst bool
	// script, if not empty, is a shell script that gets the executable as $0 and the arguments, and becomes the server.
	script string
	// crash is the signal that ends the server and all its children at once, with nothing saved.
	crash syscall.Signal
	// prepare, if not nil, fills the server's folder before the first start.
	prepare func(s *Server) error
	// args gives the arguments that run the server in the foreground on s.port.
	args func(s *Server) []string
	// env is added to the server's environment.
	env []string
	// configure, if not nil, is called before each start, once the port is known.
	configure func(s *Server) error
	// ping gives nil once the server is ready.
	ping func(ctx context.Context, s *Server) error
	// fresh makes an empty database, bucket or the like for one test, and gives its URL.
	fresh func(t testing.TB, s *Server, name string) string

	once   sync.Once
	shared *Server
	err    error
}

// Server is a running server.
type Server struct {
	program   *program
	path, dir string
	port      int
	tlsPort   int // of a server that has a second one
	extraArgs []string
	names     atomic.Int64

	process *os.Process
	exited  chan struct{}
	janitor *exec.Cmd
	leash   io.WriteCloser // the janitor's input
}

// sharedServer gives the test process's own server of this kind, and starts it if need be.
func (p *program) sharedServer(t testing.TB) *Server {
	t.Helper()
	path := p.find(t)
	p.once.Do(func() { p.shared, p.err = p.launch(path, nil) })
	must(t, p.err)
	return p.shared
}

// privateServer starts a server that ends with the test.
func (p *program) privateServer(t testing.TB, extraArgs []string) *Server {
	t.Helper()
	s, err := p.launch(p.find(t), extraArgs)
	must(t, err)
	t.Cleanup(s.remove)
	return s
}

func (p *program) find(t testing.TB) string {
	t.Helper()
	for _, folder := range p.folders {
		if path, err := exec.LookPath(filepath.Join(folder, p.name)); err == nil && p.foldersFirst {
			return path
		}
	}
	if path := lookFor(p.name, p.folders); path != "" {
		return path
	}
	lacks(t, p.name)
	return ""
}

// lacks ends a test that needs something which is not installed.
func lacks(t testing.TB, name string) {
	t.Helper()
	message := name + " is not installed; scripts/install-servers.sh installs it"
	if os.Getenv("CI") != "" {
		t.Fatal(message)
	}
	t.Skip(message)
}

// lookFor gives the path of an executable, or "". Of several versions it takes the last.
func lookFor(name string, folders []string) string {
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	for _, folder := range folders {
		if paths, _ := filepath.Glob(filepath.Join(folder, name)); len(paths) > 0 {
			return paths[len(paths)-1]
		}
	}
	return ""
}

// condaFolders gives where scripts/install-servers.sh puts a program that comes from conda-forge.
func condaFolders(name string) []string {
	return []string{filepath.Join(cmp.Or(os.Getenv("GARNER_TEST_SERVERS"), "/var/cache/garner-test-servers"), name, "bin")}
}

func (p *program) launch(path string, extraArgs []string) (*Server, error) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	if !p.byLink {
		path = target
	}
	dir, err := os.MkdirTemp("", "garner-"+p.name+"-")
	if err != nil {
		return nil, err
	}
	s := &Server{program: p, path: path, dir: dir, extraArgs: extraArgs}
	if err := s.setUp(); err != nil {
		s.remove()
		return nil, fmt.Errorf("starting %s: %w", p.name, err)
	}
	return s, nil
}

func (s *Server) setUp() (err error) {
	if err := errors.Join(handOver(s.dir), s.hireJanitor()); err != nil {
		return err
	}
	if s.program.prepare != nil {
		if err := s.program.prepare(s); err != nil {
			return err
		}
	}
	// Another process may take the port between our choosing it and the server's binding it.
	for range 3 {
		if s.port, err = freePort(); err != nil {
			return err
		}
		if err = s.start(); err == nil {
			return nil
		}
	}
	return err
}

// janitorScript reads the server's process id, or an empty line when it has none. Its input ends
// when the test process does, even by a kill, and it then clears up.
const janitorScript = `
while read -r line; do pid=$line; done
[ -z "$pid" ] || kill "-$2" "$pid"
for try in 1 2 3 4 5; do rm -rf "$1" && break; sleep 1; done`

func (s *Server) hireJanitor() (err error) {
	janitor := s.command("sh", "-c", janitorScript, "janitor", s.dir, strconv.Itoa(int(s.program.crash)))
	if s.leash, err = janitor.StdinPipe(); err != nil {
		return err
	}
	if err := janitor.Start(); err != nil {
		return err
	}
	s.janitor = janitor
	return nil
}

func (s *Server) command(path string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), path, args...)
	cmd.Dir = s.dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.dir, "TMPDIR=" + s.dir, "LC_ALL=C"}
	cmd.SysProcAttr = detached()
	return cmd
}

// run runs a set-up program to its end.
func (s *Server) run(path string, args ...string) error {
	if output, err := s.command(path, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", path, err, output)
	}
	return nil
}

// file gives the path of a file in the server's folder.
func (s *Server) file(name string) string { return filepath.Join(s.dir, name) }

// write puts a file that the server may read into its folder.
func (s *Server) write(name, content string) error {
	return errors.Join(os.WriteFile(s.file(name), []byte(content), 0o600), handOver(s.file(name)))
}

func (s *Server) start() error {
	if s.program.configure != nil {
		if err := s.program.configure(s); err != nil {
			return err
		}
	}
	log, err := os.Create(s.file("log"))
	if err != nil {
		return err
	}
	cmd := s.command(s.path, append(s.program.args(s), s.extraArgs...)...)
	if script := s.program.script; script != "" {
		cmd = s.command("sh", append([]string{"-c", script}, cmd.Args...)...)
	}
	cmd.Stdout, cmd.Stderr, cmd.Env = log, log, append(cmd.Env, s.program.env...)
	if err := errors.Join(cmd.Start(), log.Close()); err != nil {
		return err
	}
	exited := make(chan struct{})
	s.process, s.exited = cmd.Process, exited
	_, _ = fmt.Fprintln(s.leash, cmd.Process.Pid)
	go func() {
		_ = cmd.Wait() // servers end by a signal
		_, _ = fmt.Fprintln(s.leash)
		close(exited)
	}()
	if err := s.awaitReady(); err != nil {
		s.Kill()
		output, _ := os.ReadFile(s.file("log"))
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}

func (s *Server) awaitReady() error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for {
		err := s.program.ping(ctx, s)
		if err == nil {
			return nil
		}
		select {
		case <-s.exited:
			return errors.New("the server ended")
		case <-ctx.Done():
			return err
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Addr gives the host and port that the server listens on.
func (s *Server) Addr() string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(s.port)) }

// Fresh gives the URL of a new, empty database on the server.
func (s *Server) Fresh(t testing.TB) string {
	t.Helper()
	return s.program.fresh(t, s, fmt.Sprint("test", s.names.Add(1)))
}

// Kill crashes the server, and returns when it is gone.
func (s *Server) Kill() {
	if s.process != nil {
		_ = s.process.Signal(s.program.crash) // it may be gone already
		<-s.exited
	}
}

// Restart kills the server if it still runs, and starts it again with the same files and port.
func (s *Server) Restart(t testing.TB) {
	t.Helper()
	s.Kill()
	must(t, s.start())
}

func (s *Server) remove() {
	s.Kill()
	if s.janitor != nil {
		_ = s.leash.Close()
		_ = s.janitor.Wait()
	}
	_ = os.RemoveAll(s.dir)
}

func listen() (net.Listener, error) {
	return new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
}

func freePort() (int, error) {
	listener, err := listen()
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
