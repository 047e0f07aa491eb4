package s3

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/garner/garner/blob"
	"github.com/garner/garner/blob/blobtest"
	"github.com/garner/garner/internal/testserver"
)

func TestConformance(t *testing.T) {
	blobtest.Run(t, func(t *testing.T) *blob.Store {
		store, err := Open(t.Context(), testserver.S3(t)+"/some/folder")
		if err != nil {
			t.Fatal(err)
		}
		return store
	})
}

func list(t *testing.T, url string) error {
	store, err := Open(t.Context(), url)
	if err == nil {
		_, err = store.List(t.Context(), "")
	}
	return err
}

func TestProfile(t *testing.T) {
	url, dir := testserver.S3(t), t.TempDir()
	for variable, text := range map[string]string{
		"AWS_CONFIG_FILE":             "[profile work]\nregion = us-east-1\n",
		"AWS_SHARED_CREDENTIALS_FILE": fmt.Sprintf("[work]\naws_access_key_id = %s\naws_secret_access_key = %s\n", testserver.User, testserver.Password),
	} {
		if err := os.WriteFile(filepath.Join(dir, variable), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		t.Setenv(variable, filepath.Join(dir, variable))
	}
	t.Setenv("AWS_ACCESS_KEY_ID", "")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "")
	t.Setenv("AWS_PROFILE", "work")
	if err := list(t, url); err != nil {
		t.Error(err)
	}
}

func TestMistakes(t *testing.T) {
	for _, c := range []struct{ url, variable, value, want string }{
		{"", "AWS_SECRET_ACCESS_KEY", "hush-hush", "check AWS_ACCESS_KEY_ID"},
		{"", "AWS_SECRET_ACCESS_KEY", "", "set both"},
		{"", "AWS_PROFILE", "none", "no such profile"},
		{"", "AWS_ENDPOINT_URL_S3", "127.0.0.1:1", "must be https://"},
		{"s3://no-such-bucket", "AWS_PROFILE", "", "does not exist"},
		{"s3://me:hush-hush@bucket/a", "AWS_PROFILE", "", "s3://BUCKET/PATH"},
		{"s3://me:hush-hush/more@bucket/a", "AWS_PROFILE", "", "s3://BUCKET/PATH"},
	} {
		t.Run(c.want, func(t *testing.T) {
			if url := testserver.S3(t); c.url == "" {
				c.url = url
			}
			t.Setenv(c.variable, c.value)
			if err := list(t, c.url); err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hush") {
				t.Errorf("got %v", err)
			}
		})
	}
}
