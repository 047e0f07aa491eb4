// Package s3 gives the blob store of a bucket, on Amazon S3 or any server that speaks its protocol.
package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/garner/garner/blob"
)

// Open gives the store at s3://bucket or s3://bucket/folder. It takes credentials, region and
// endpoint from the usual AWS variables and files, and does not yet contact the bucket.
func Open(_ context.Context, url string) (*blob.Store, error) {
	scheme, rest, _ := strings.Cut(url, "://")
	name, folder, _ := strings.Cut(rest, "/")
	if !strings.EqualFold(scheme, "s3") || s3utils.CheckValidBucketName(name) != nil || strings.Contains(name, ":") {
		// The URL is not repeated, as the likely mistake is a key in it.
		return nil, errors.New("an S3 URL is s3://BUCKET/PATH; keys go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, " +
			"and a server's address in AWS_ENDPOINT_URL")
	}
	client, err := newClient()
	if err != nil {
		return nil, fmt.Errorf("s3://%s: %w", name, err)
	}
	return blob.New("s3://"+name, &bucket{client, name}).Sub(folder), nil
}

type bucket struct {
	client *minio.Core
	name   string
}

func (b *bucket) List(ctx context.Context, prefix string) (files []blob.Info, _ error) {
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: prefix, Recursive: true}) {
		if object.Err != nil {
			return nil, explain(object.Err)
		}
		if !strings.HasSuffix(object.Key, "/") { // which is how consoles mark a folder
			files = append(files, describe(object))
		}
	}
	return files, nil
}

func describe(object minio.ObjectInfo) blob.Info {
	return blob.Info{Key: object.Key, Size: object.Size, ETag: strings.Trim(object.ETag, `"`)}
}

func (b *bucket) Stat(ctx context.Context, key string) (blob.Info, error) {
	object, err := b.client.StatObject(ctx, b.name, key, minio.StatObjectOptions{})
	return describe(object), explain(err)
}

func (b *bucket) Open(ctx context.Context, key string, offset, length int64) (io.ReadCloser, int64, error) {
	var options minio.GetObjectOptions
	switch {
	case length == 0: // which a Range header cannot say
		_, err := b.Stat(ctx, key)
		return http.NoBody, 0, err
	case length > 0 && length < math.MaxInt64-offset:
		options.Set("Range", fmt.Sprintf("bytes=%d-%d", offset, offset+length-1))
	case offset > 0:
		options.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	body, object, _, err := b.client.GetObject(ctx, b.name, key, options)
	if minio.ToErrorResponse(err).StatusCode == http.StatusRequestedRangeNotSatisfiable {
		return http.NoBody, 0, nil
	}
	return body, object.Size, explain(err)
}

func (b *bucket) Delete(ctx context.Context, key string) error {
	return explain(b.client.RemoveObject(ctx, b.name, key, minio.RemoveObjectOptions{}))
}

// explain adds what to do about the server's answer.
func explain(err error) error {
	answer, ok := errors.AsType[minio.ErrorResponse](err)
	if !ok {
		return err
	}
	reason := strings.TrimSuffix(answer.Error(), ".")
	switch {
	case answer.Code == minio.NoSuchKey:
		return blob.ErrNotExist
	case answer.StatusCode == http.StatusForbidden:
		return fmt.Errorf("%s; check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, and what they may do", reason)
	case answer.StatusCode == http.StatusMovedPermanently || answer.Code == minio.AuthorizationHeaderMalformed:
		return fmt.Errorf("%s; set AWS_REGION to %s", reason, cmp.Or(answer.Region, "the bucket's region"))
	}
	return err
}
