package ddl_test

import (
	"bytes"
	"io"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/driftcheck/driftcheck/internal/ddl"
	dialects "github.com/driftcheck/driftcheck/internal/dialect/all"
	"github.com/driftcheck/driftcheck/schema"
)

var clientSeeds = []string{
	"\\set x 'a b'\n\\if :{?x}\nCREATE TABLE :\"x\" (a int) \\g\n\\elif :y\n\\q\n\\else\n\\i install\n\\endif\nSELECT 1 \\gset p\n",
	"\\restrict k\nBEGIN; SAVEPOINT s; ROLLBACK TO s; COMMIT AND CHAIN; ABORT;\n\\c -reuse-previous=on dbname=x\n\\copy t from stdin\n\\.\n",
	"SET standard_conforming_strings = off; SELECT 'a\\'' \\gexec\nCREATE FUNCTION f() BEGIN ATOMIC SELECT 1; END; \\r",
	"-- MySQL dump 10\n/*!40101 SET @OLD_SQL_NOTES=@@x, sql_mode='ANSI' */;\nDELIMITER $$\nl: BEGIN END$$\n\\u a\n-- Dump completed",
	"START TRANSACTION; source install.sql\nINSERT INTO t VALUES (\\N)\\G /*M!100100 SET @saved_cs_client = 1 */; exit",
	"DEF a = 'b'\nSET DEF ^\n@@named ^a x\nCREATE TABLE ^^a..t (a int)\n/\nCONN u/p\nEXEC p(q'[']') -\n\nDECLARE a int; BEGIN END;\n/",
}

// FuzzClients checks that a script is cut without a panic, and alike however its bytes arrive.
func FuzzClients(f *testing.F) {
	for _, seed := range clientSeeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, engine := range []schema.Engine{schema.Postgres, schema.MySQL, schema.Oracle, schema.ClickHouse} {
			atOnce := faultsOf(t, engine, bytes.NewReader(text))
			byteByByte := faultsOf(t, engine, iotest.OneByteReader(bytes.NewReader(text)))
			if !slices.Equal(atOnce, byteByByte) {
				t.Errorf("%s: read at once it gives %q, and byte by byte %q", engine, atOnce, byteByByte)
			}
		}
	})
}

func faultsOf(t *testing.T, engine schema.Engine, text io.Reader) []string {
	d, err := dialects.For(engine)
	if err != nil {
		t.Fatal(err)
	}
	builder := ddl.NewBuilder(d.Syntax, besideScript, &schema.Catalog{Engine: engine})
	if err := builder.Read("f", text); err != nil {
		return []string{err.Error()}
	}
	return describeFaults(builder.Catalog())
}
