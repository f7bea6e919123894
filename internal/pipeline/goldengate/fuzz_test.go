package goldengate_test

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/pipelinetest"
	"github.com/driftcheck/driftcheck/schema"
)

// fuzzFile fuzzes what follows a line that ends in a password.
func fuzzFile(f *testing.F, name, beforePassword string, seeds ...string) {
	head := pipeline.File{Name: name, Text: beforePassword + pipelinetest.Password + "\n"}
	pipelinetest.FuzzFile(f, schema.Oracle, head, seeds...)
}

func FuzzParameterFile(f *testing.F) {
	const extract = `EXTRACT e
EXTTRAIL ./a, FORMAT RELEASE 12.1
DDL &
 INCLUDE MAPPED
TABLEEXCLUDE p.shop.x?
SOURCECATALOG p
TABLE shop.t, COLS (id), WHERE (name = @PRESENT);
TABLE "SHOP".*, KEYCOLS (a);
PARTITION shop.t.p1;`
	const replicat = `REPLICAT r
MACRO #m PARAMS (#a, #b) BEGIN MAP shop.#a, TARGET shop.#a, KEYCOLS (#b); END;
#m(u, {a, b})
COLMATCH NAMES a = b
REPERROR (1, DISCARD)
MAP shop.t, TARGET shop.*, COLMAP (USEDEFAULTS, name = @STRCAT ("NAME", 'x'));`
	fuzzFile(f, "p.prm", "USERID ogg, PASSWORD ", extract, replicat)
}

func FuzzDefinitionsFile(f *testing.F) {
	fuzzFile(f, "shop.def", "* ", `Definition for table SHOP.T
Columns: 2
ID 64 50 0 0 0 1 0 50 50 50 0 0 0 0 1 0 1 2
NAME 64 20 56 0 0 1 0 20 20 0 0 0 0 0 1 0 0 0
End of definition
`)
}

func FuzzTrandataOutput(f *testing.F) {
	const tableLevel = `Schema level supplemental logging is disabled on schema SHOP.
Columns supplementally logged for table SHOP.U: A.
All columns supplementally logged for table SHOP.T.
`
	const schemaLevel = `Schema level supplemental logging is enabled on schema "SHOP" for all columns.
Logging of supplemental redo log data is disabled for table SHOP.T.
`
	fuzzFile(f, "info.txt", "GGSCI (db) 1> dblogin userid ogg, password ", tableLevel, schemaLevel)
}

func FuzzRESTReplies(f *testing.F) {
	reply := func(resource, response string) string {
		return `{"$schema": "api:standardResponse", "links": [{"rel": "self", "href": "https://north/services/v2/` + resource +
			`"}], "response": ` + response + "}\n"
	}
	head := pipeline.File{Name: "replies.json", Text: reply("extracts/E", `{"status": "running", "source": "tranlogs",
		"config": ["EXTRACT e", "USERID ogg, PASSWORD `+pipelinetest.Password+`", "EXTTRAIL aa", "TABLE shop.*;"]}`)}
	place := `{"name": "aa", "sequence": 14, "offset": 7000, "scn": "1.2", "timestamp": "2026-02-03T03:00:11Z"}`
	checkpoints := `{"current": {"input": [{"current": ` + place + `, "recovery": ` + place + `}], "output": [` + place + `]}}`
	pipelinetest.FuzzFile(f, schema.Oracle, head,
		reply("extracts/E/info/checkpoints", checkpoints)+reply("extracts/E/info/status", `{"status": "abended", "lag": 7}`),
		reply("sources/toSouth", `{"status": "stopped"}`)+reply("sources/toSouth/checkpoints", checkpoints),
		reply("replicats/R", `{"config": ["REPLICAT r", "MAP shop.t, TARGET shop.u;"], "mode": {"type": "integrated"}, "source": {"name": "aa"}}`))
}
