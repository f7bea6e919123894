package ground

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/driftcheck/driftcheck/internal/test/dbtest"
	"github.com/driftcheck/driftcheck/schema"
)

const evolvedSource = "CREATE TABLE t (id int PRIMARY KEY, n bigint, added text);"

// evolvedLake has that table, which its engine has changed twice to get there.
func evolvedLake(t *testing.T, engine schema.Engine) lake {
	l := newLake(t, engine, fmt.Sprint("read", runCount.Add(1)))
	changes := "ALTER TABLE t ADD added string;\nALTER TABLE t MODIFY n bigint;"
	if engine == schema.Iceberg {
		changes = "ALTER TABLE t ADD COLUMN added string;\nALTER TABLE t ALTER COLUMN n TYPE bigint;"
	}
	if err := l.run(drift{target: "n int", row: "7"}.targetScript(engine) + "\n" + changes); err != nil {
		t.Fatal(err)
	}
	return l
}

// expectEvolved wants a location to pass against that table, and to fail against one with a further column.
func (u *user) expectEvolved(location string, options ...string) {
	u.Helper()
	u.write("same.sql", evolvedSource)
	u.write("wider.sql", strings.Replace(evolvedSource, "text", "text, further int", 1))
	for file, want := range map[string]int{"same.sql": 0, "wider.sql": 1} {
		stdout, stderr, exitCode := u.run(append([]string{"compare", "mysql:" + file, location}, options...)...)
		if exitCode != want {
			u.Errorf("%s gives exit %d:\n%s%s", file, exitCode, stdout, stderr)
		}
	}
}

func TestIcebergsOwnRESTCatalogIsRead(t *testing.T) {
	l := evolvedLake(t, schema.Iceberg)
	// The catalog gets a warehouse with no other test's tables.
	warehouse := t.TempDir()
	if err := os.CopyFS(filepath.Join(warehouse, "shop"), os.DirFS(l.folder(schema.Iceberg))); err != nil {
		t.Fatal(err)
	}
	location := "iceberg+" + RESTCatalog.Start(t).Must(t, "serve", warehouse)
	u := newUser(t)
	u.expectEvolved(location)
	u.variables = []string{"ICEBERG_CREDENTIAL=reader:secret"}
	u.expectEvolved(location)
}

const (
	bucketUser   = "reader"
	bucketSecret = "s3cret-of-the-bucket"
)

// startMinIO returns a client of a server that has the bucket "lake".
func startMinIO(t *testing.T) *minio.Client {
	program := filepath.Join(cmp.Or(os.Getenv("DRIFTCHECK_TEST_MINIO_BIN"), "/opt/driftcheck/minio/bin"), "minio")
	if _, err := os.Stat(program); err != nil {
		dbtest.Missing(t, "MinIO", "micromamba create -p /opt/driftcheck/minio -c conda-forge minio-server")
	}
	port, err := dbtest.FreePort()
	if err != nil {
		t.Fatal(err)
	}
	folder, err := dbtest.NewFolder("minio")
	if err != nil {
		t.Fatal(err)
	}
	address := fmt.Sprint("127.0.0.1:", port)
	client, err := minio.New(address, &minio.Options{Creds: credentials.NewStaticV4(bucketUser, bucketSecret, ""), MaxRetries: 1})
	if err != nil {
		t.Fatal(err)
	}
	server := exec.Command(program, "server", "--address", address, filepath.Join(folder, "data"))
	server.Env = []string{
		"HOME=" + folder, "MINIO_UPDATE=off", "MINIO_BROWSER=off", "MINIO_CI_CD=on",
		"MINIO_ROOT_USER=" + bucketUser, "MINIO_ROOT_PASSWORD=" + bucketSecret,
	}
	makeBucket := func() error { return client.MakeBucket(t.Context(), "lake", minio.MakeBucketOptions{}) }
	if err := dbtest.Serve(server, folder, makeBucket); err != nil {
		t.Fatal(err)
	}
	return client
}

func upload(t *testing.T, client *minio.Client, folder, prefix string) {
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			_, err = client.FPutObject(t.Context(), "lake", prefix+name, filepath.Join(folder, name), minio.PutObjectOptions{})
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAWarehouseIsReadFromS3(t *testing.T) {
	client := startMinIO(t)
	endpoint := "?endpoint=" + url.QueryEscape(client.EndpointURL().String())
	u := newUser(t)
	u.variables = []string{"AWS_ACCESS_KEY_ID=" + bucketUser, "AWS_SECRET_ACCESS_KEY=" + bucketSecret}
	for _, engine := range lakeEngines {
		upload(t, client, evolvedLake(t, engine).folder(engine), string(engine)+"/shop.db/")
		for _, path := range []string{"", "/", "/shop.db", "/shop.db/t"} {
			u.expectEvolved(fmt.Sprintf("%[1]s:s3://lake/%[1]s%s%s", engine, path, endpoint))
		}
	}

	for location, says := range map[string]string{
		"iceberg:s3://other/iceberg" + endpoint:                    "no such bucket",
		"iceberg:s3://lake/nothing" + endpoint:                     "s3://lake/nothing",
		"iceberg:s3://reader:s3cret-wrong@lake/iceberg" + endpoint: "AWS_SECRET_ACCESS_KEY",
	} {
		_, stderr, exitCode := u.run("compare", "mysql:same.sql", location)
		if exitCode != 2 || !strings.Contains(stderr, says) || strings.Contains(stderr, "s3cret") {
			t.Errorf("%s gives exit %d: %s", location, exitCode, stderr)
		}
	}
}
