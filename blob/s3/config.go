package s3

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"gopkg.in/ini.v1"

	"github.com/garner/garner/internal/idleconn"
)

const (
	silenceLimit = time.Minute
	attempts     = 5
)

func newClient() (*minio.Core, error) {
	settings, err := readProfile()
	if err != nil {
		return nil, err
	}
	region := cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), settings["region"])
	custom := cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), settings["endpoint_url"])
	endpoint, err := url.Parse(cmp.Or(custom, amazonEndpoint(region)))
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" || endpoint.User != nil || strings.Trim(endpoint.Path, "/") != "" {
		return nil, errors.New("AWS_ENDPOINT_URL must be https://HOST[:PORT] or http://HOST[:PORT]")
	}
	provider, err := chooseCredentials(settings, custom != "")
	if err != nil {
		return nil, err
	}
	secure := endpoint.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	transport.DialContext = idleconn.Dialer(silenceLimit)
	return minio.NewCore(endpoint.Host, &minio.Options{
		Creds: credentials.New(provider), Secure: secure, Region: region, Transport: transport, MaxRetries: attempts,
	})
}

func amazonEndpoint(region string) string {
	if strings.HasPrefix(region, "cn-") {
		return "https://s3." + region + ".amazonaws.com.cn"
	}
	return "https://s3.amazonaws.com" // from which the client goes on to the region's own
}

// readProfile gives the settings of the chosen profile, from both of AWS's files.
func readProfile() (map[string]string, error) {
	home, _ := os.UserHomeDir() // without one, there are no files
	chosen := os.Getenv("AWS_PROFILE")
	name, found, settings := cmp.Or(chosen, "default"), false, map[string]string{}
	for _, path := range []string{
		cmp.Or(os.Getenv("AWS_CONFIG_FILE"), filepath.Join(home, ".aws", "config")),
		cmp.Or(os.Getenv("AWS_SHARED_CREDENTIALS_FILE"), filepath.Join(home, ".aws", "credentials")),
	} {
		file, err := ini.Load(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil { // which may quote a line with a key in it
			return nil, fmt.Errorf("%s cannot be read as a file of AWS profiles", path)
		}
		for _, section := range file.Sections() {
			if strings.TrimPrefix(section.Name(), "profile ") == name {
				found = true
				for _, key := range section.Keys() {
					settings[key.Name()] = key.String()
				}
			}
		}
	}
	if chosen != "" && !found {
		return nil, fmt.Errorf("AWS_PROFILE names %q, but ~/.aws/config and ~/.aws/credentials have no such profile", chosen)
	}
	return settings, nil
}

// chooseCredentials takes the first kind that is configured. If that then fails it is an error,
// since to go on to another would be to act as somebody else.
func chooseCredentials(settings map[string]string, customEndpoint bool) (credentials.Provider, error) {
	id, secret := os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY")
	switch {
	case id != "" && secret != "":
		return &credentials.EnvAWS{}, nil
	case id != "" || secret != "":
		return nil, errors.New("only one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY is set; set both")
	case settings["role_arn"] != "":
		return nil, errors.New("a profile with role_arn cannot be used; set the variables that `aws configure export-credentials --format env` prints")
	case settings["aws_access_key_id"]+settings["credential_process"]+settings["sso_session"]+settings["sso_start_url"] != "":
		return &credentials.FileAWSCredentials{}, nil
	case os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE")+os.Getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI")+os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI") != "":
		return &credentials.IAM{}, nil
	case customEndpoint || strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "true"):
		return &credentials.Static{SignerType: credentials.SignatureAnonymous}, nil
	}
	return &instanceRole{Client: &http.Client{Transport: &http.Transport{}, Timeout: time.Second}}, nil
}

// instanceRole is the role of an EC2 machine. On any other it is nobody, who may read public buckets.
type instanceRole struct {
	credentials.IAM
	present, absent bool
}

func (r *instanceRole) RetrieveWithCredContext(cc *credentials.CredContext) (credentials.Value, error) {
	value, err := r.IAM.RetrieveWithCredContext(cc)
	if err != nil && !r.present {
		r.absent = true
		return credentials.Value{SignerType: credentials.SignatureAnonymous}, nil
	}
	r.present = true
	return value, err
}

func (r *instanceRole) IsExpired() bool { return !r.absent && r.IAM.IsExpired() }
