package lake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/driftcheck/driftcheck/internal/file/limited"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
)

// Bucket is an S3 bucket as a file system, whose paths are /bucket/key.
type Bucket struct {
	// ctx ends its requests, since the methods of a file system take none.
	ctx    context.Context
	client *minio.Client
	name   string
}

// bucketTries is how often a request is sent that fails in passing.
const bucketTries = 3

// OpenBucket takes the endpoint and the region from the address's options, or else from AWS's usual variables.
func OpenBucket(ctx context.Context, address live.Address) (*Bucket, error) {
	if err := address.Allow("endpoint", "region", "ssl-ca", "ssl-cert", "ssl-key"); err != nil {
		return nil, err
	}
	endpoint, err := url.Parse(cmp.Or(address.Options.Get("endpoint"),
		os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL"), "https://s3.amazonaws.com"))
	if err != nil || endpoint.Host == "" {
		return nil, errors.New("the endpoint is not a URL; write it as in http://host:9000")
	}
	web, err := live.NewWeb(address, "")
	if err != nil {
		return nil, err
	}
	client, err := minio.New(endpoint.Host, &minio.Options{
		Creds:      credentialsFor(address),
		Secure:     endpoint.Scheme == "https",
		Region:     cmp.Or(address.Options.Get("region"), os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
		Transport:  web.Client().Transport,
		MaxRetries: bucketTries,
	})
	return &Bucket{ctx: ctx, client: client, name: address.Host}, err
}

// credentialsFor looks where AWS's own tools do. With none, requests are anonymous.
func credentialsFor(address live.Address) *credentials.Credentials {
	if address.User != "" {
		return credentials.NewStaticV4(address.User, address.Password, "")
	}
	providers := []credentials.Provider{&credentials.EnvAWS{}, &credentials.FileAWSCredentials{}}
	if !strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "true") {
		// Outside AWS, the service that gives a machine its role never answers.
		providers = append(providers, &credentials.IAM{Client: &http.Client{Timeout: 2 * time.Second}})
	}
	return credentials.NewChainCredentials(providers)
}

func (b *Bucket) key(name string) string {
	return strings.Trim(strings.TrimPrefix(filepath.ToSlash(name), "/"+b.name), "/")
}

// ReadDir implements fs.ReadDirFS. A folder is there only while it has a file.
func (b *Bucket) ReadDir(name string) ([]fs.DirEntry, error) {
	prefix := strings.TrimPrefix(b.key(name)+"/", "/")
	var entries []fs.DirEntry
	for object := range b.client.ListObjectsIter(b.ctx, b.name, minio.ListObjectsOptions{Prefix: prefix}) {
		if object.Err != nil {
			return nil, explainBucket(object.Err)
		}
		// Some tools mark a folder with an empty object of its name.
		if rest := strings.TrimPrefix(object.Key, prefix); strings.Trim(rest, "/.") != "" {
			entries = append(entries, fs.FileInfoToDirEntry(objectInfo(rest)))
		}
	}
	if err := context.Cause(b.ctx); err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, fs.ErrNotExist
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// Stat implements fs.StatFS. It goes by the name alone, and leaves it to the read to find that nothing is there.
func (b *Bucket) Stat(name string) (fs.FileInfo, error) {
	if EngineOf(name) != "" {
		return objectInfo(path.Base(name)), nil
	}
	return objectInfo(path.Base(name) + "/"), nil
}

// Open implements fs.FS, for files only.
func (b *Bucket) Open(name string) (fs.File, error) {
	object, err := b.client.GetObject(b.ctx, b.name, b.key(name), minio.GetObjectOptions{})
	if err != nil {
		return nil, explainBucket(err)
	}
	defer object.Close()
	data, err := limited.ReadAll(object, limited.Reply)
	if err != nil {
		return nil, explainBucket(err)
	}
	return fstest.MapFS{"object": {Data: data}}.Open("object")
}

func explainBucket(err error) error {
	switch code := minio.ToErrorResponse(err).Code; code {
	case minio.AccessDenied, minio.InvalidAccessKeyID, minio.SignatureDoesNotMatch, "ExpiredToken":
		refusal := fmt.Errorf("the bucket refused the request (%s); give a key that may list and read it, "+
			"in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY", code)
		return live.Mark(refusal, live.ErrLoginRefused)
	case minio.NoSuchBucket:
		return errors.New("there is no such bucket")
	default:
		return live.MarkNetwork(err)
	}
}

// objectInfo is the name of an object or, with a slash at its end, of a folder.
type objectInfo string

func (o objectInfo) Name() string       { return strings.TrimSuffix(string(o), "/") }
func (o objectInfo) IsDir() bool        { return strings.HasSuffix(string(o), "/") }
func (o objectInfo) Size() int64        { return 0 }
func (o objectInfo) ModTime() time.Time { return time.Time{} }
func (o objectInfo) Sys() any           { return nil }

func (o objectInfo) Mode() fs.FileMode {
	if o.IsDir() {
		return fs.ModeDir
	}
	return 0
}
