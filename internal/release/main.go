// Command release builds the archives of a release. "make release" runs it from the module's root:
//
//	release -version v1.2.3 [-out dist] [-bare] [linux/amd64 ...]
//
// The same commit, version and Go give the same bytes.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	module  = "github.com/garner/garner"
	program = module + "/cmd/garner"
)

// platform is a system and a processor, as in linux/amd64.
type platform string

var platforms = []platform{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

// shipped is what an archive takes from the checkout: the README, and what it runs and links to.
var shipped = []string{"LICENSE", "README.md", "CHANGELOG.md", "docs", "deploy", "examples"}

// A version becomes part of file names and of a linker flag.
var versionForm = regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z.+-]*$`)

func main() {
	log.SetFlags(0)
	version := flag.String("version", "", "the version to stamp in, such as v1.2.3")
	out := flag.String("out", "dist", "the folder for the archives")
	bare := flag.Bool("bare", false, "write only one platform's program and licences, with no archive")
	flag.Parse()
	if err := release(*version, *out, *bare, flag.Args()); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(version, out string, bare bool, names []string) error {
	if !versionForm.MatchString(version) {
		return fmt.Errorf("%q is no version; give one, as in: make release VERSION=v1.2.3", version)
	}
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	if bare && len(chosen) != 1 {
		return errors.New("-bare takes one platform")
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	if bare {
		return writeBare(version, out, chosen[0])
	}
	return writeArchives(version, out, chosen)
}

func writeBare(version, out string, p platform) error {
	files, err := p.build(version)
	for i := 0; i < len(files) && err == nil; i++ {
		err = os.WriteFile(filepath.Join(out, files[i].name), files[i].content, files[i].mode)
	}
	return err
}

func writeArchives(version, out string, chosen []platform) error {
	common, err := tracked(shipped)
	if err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, p := range chosen {
		log.Println("building", p)
		own, err := p.build(version)
		if err != nil {
			return err
		}
		name, archive, err := p.pack(version, append(own, common...))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	fmt.Print(&sums)
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

// choose gives the named platforms, or all if there is no name.
func choose(names []string) ([]platform, error) {
	for _, name := range names {
		if !slices.Contains(platforms, platform(name)) {
			return nil, fmt.Errorf("%q is not one of the platforms %v", name, platforms)
		}
	}
	return slices.DeleteFunc(slices.Clone(platforms), func(p platform) bool {
		return len(names) > 0 && !slices.Contains(names, string(p))
	}), nil
}

// tracked reads the files under paths that git knows. Others, such as a .env or a database, must not ship.
func tracked(paths []string) ([]file, error) {
	listing, err := output(exec.Command("git", append([]string{"ls-files", "-z", "--"}, paths...)...))
	if err != nil {
		return nil, err
	}
	var files []file
	for name := range strings.SplitSeq(strings.TrimSuffix(string(listing), "\x00"), "\x00") {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, 0o644, content})
	}
	return files, nil
}

// build gives the files that differ by platform: the program, and the licences of what is in it.
func (p platform) build(version string) ([]file, error) {
	folder, err := os.MkdirTemp("", "garner-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	name := "garner"
	if p.isWindows() {
		name += ".exe"
	}
	path := filepath.Join(folder, name)
	if _, err := p.goTool("build", "-trimpath", "-ldflags", "-s -w -X "+module+"/internal/cli.stampedVersion="+version, "-o", path, program); err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	licences, err := p.licences()
	return []file{{name, 0o755, binary}, {"THIRD-PARTY-LICENSES.txt", 0o644, licences}}, err
}

func (p platform) isWindows() bool { return strings.HasPrefix(string(p), "windows/") }

// goTool runs the go command for the platform's oldest processors, whatever the environment says.
func (p platform) goTool(args ...string) ([]byte, error) {
	system, processor, _ := strings.Cut(string(p), "/")
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor, "GOAMD64=v1", "GOARM64=v8.0", "GOWORK=off")
	return output(cmd)
}

func output(cmd *exec.Cmd) ([]byte, error) {
	stdout, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w\n%s", cmd, err, exit.Stderr)
	}
	return stdout, err
}

// file is an entry of an archive.
type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}
