package s3

import (
	"bytes"
	"context"
	"crypto/md5"
	"encoding/base64"
	"fmt"
	"io"
	"time"

	"github.com/minio/minio-go/v7"
)

// Parts are all of one size, as some servers demand, so these two also limit the size of a file.
const (
	partSize = 16 << 20
	maxParts = 10_000
)

// upload holds one part in memory. A file that fits in it goes up in a single request.
type upload struct {
	*bucket
	ctx     context.Context
	key, id string
	part    []byte
	sent    []minio.CompletePart
	err     error
}

func (b *bucket) Put(ctx context.Context, key string, fill func(io.Writer) error) error {
	u := &upload{bucket: b, ctx: ctx, key: key}
	err := fill(u)
	if err == nil {
		err = explain(u.finish())
	}
	if err != nil && u.id != "" {
		// Parts that are left behind are invisible, but are paid for.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		_ = b.client.AbortMultipartUpload(ctx, b.name, key, u.id) // err says more
	}
	return err
}

func (u *upload) Write(p []byte) (n int, _ error) {
	for n < len(p) && u.err == nil {
		if len(u.part) == partSize {
			u.err = u.sendPart()
			continue
		}
		take := min(len(p)-n, partSize-len(u.part))
		u.part = append(u.part, p[n:n+take]...)
		n += take
	}
	return n, explain(u.err)
}

func (u *upload) sendPart() (err error) {
	if len(u.sent) == maxParts {
		return fmt.Errorf("the file is over the limit of %d GiB", int64(partSize)*maxParts>>30)
	}
	if u.id == "" {
		if u.id, err = u.client.NewMultipartUpload(u.ctx, u.name, u.key, minio.PutObjectOptions{}); err != nil {
			return err
		}
	}
	part, err := u.client.PutObjectPart(u.ctx, u.name, u.key, u.id, len(u.sent)+1, bytes.NewReader(u.part), int64(len(u.part)),
		minio.PutObjectPartOptions{Md5Base64: u.checksum(), DisableContentSha256: true})
	u.sent, u.part = append(u.sent, minio.CompletePart{PartNumber: part.PartNumber, ETag: part.ETag}), u.part[:0]
	return err
}

func (u *upload) finish() error {
	if u.err != nil {
		return u.err
	}
	if u.id == "" {
		return insist(func() error {
			_, err := u.client.PutObject(u.ctx, u.name, u.key, bytes.NewReader(u.part), int64(len(u.part)), u.checksum(), "",
				minio.PutObjectOptions{DisableContentSha256: true})
			return err
		})
	}
	if err := u.sendPart(); err != nil {
		return err
	}
	return insist(func() error {
		_, err := u.client.CompleteMultipartUpload(u.ctx, u.name, u.key, u.id, u.sent, minio.PutObjectOptions{})
		return err
	})
}

// insist tries again to put a file in place, for a moment. MinIO keeps folders on disk, and denies access
// when another client's delete has just taken the file's folder away.
func insist(place func() error) error {
	err := place()
	for pause := time.Millisecond; pause < time.Second/2 && minio.ToErrorResponse(err).Code == minio.AccessDenied; pause *= 2 {
		time.Sleep(pause)
		err = place()
	}
	return err
}

// checksum lets the server refuse a part that was damaged on its way.
func (u *upload) checksum() string {
	sum := md5.Sum(u.part)
	return base64.StdEncoding.EncodeToString(sum[:])
}
