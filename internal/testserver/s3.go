package testserver

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// S3 gives the URL of a fresh, empty bucket, as s3://test1. For the rest of the test, which
// therefore cannot be parallel, the AWS variables lead to its server and to nothing else.
func S3(t testing.TB) string {
	t.Helper()
	s := minioServer.sharedServer(t)
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	none := filepath.Join(t.TempDir(), "none")
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": "http://" + s.Addr(), "AWS_REGION": "us-east-1",
		"AWS_ACCESS_KEY_ID": User, "AWS_SECRET_ACCESS_KEY": Password,
		"AWS_CONFIG_FILE": none, "AWS_SHARED_CREDENTIALS_FILE": none, "AWS_EC2_METADATA_DISABLED": "true",
	} {
		t.Setenv(name, value)
	}
	return s.Fresh(t)
}

var minioServer = &program{
	name:    "minio",
	folders: condaFolders("minio"),
	crash:   syscall.SIGKILL,
	env: []string{
		"MINIO_ROOT_USER=" + User, "MINIO_ROOT_PASSWORD=" + Password,
		"MINIO_UPDATE=off", "MINIO_CALLHOME_ENABLE=off", "MINIO_BROWSER=off", "MINIO_CI_CD=on",
	},
	args: func(s *Server) []string { return []string{"server", "--quiet", "--address", s.Addr(), s.file("data")} },
	ping: func(ctx context.Context, s *Server) error {
		client, err := minioClient(s)
		if err == nil {
			_, err = client.ListBuckets(ctx)
		}
		return err
	},
	fresh: func(t testing.TB, s *Server, name string) string {
		t.Helper()
		client, err := minioClient(s)
		must(t, err)
		must(t, client.MakeBucket(t.Context(), name, minio.MakeBucketOptions{}))
		return "s3://" + name
	},
}

func minioClient(s *Server) (*minio.Client, error) {
	return minio.New(s.Addr(), &minio.Options{Creds: credentials.NewStaticV4(User, Password, ""), Region: "us-east-1", MaxRetries: 1})
}
