package debezium_test

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/pipeline"
	"github.com/driftcheck/driftcheck/internal/pipeline/debezium"
	"github.com/driftcheck/driftcheck/internal/pipeline/pipelinetest"
	"github.com/driftcheck/driftcheck/schema"
)

const mysqlClass = "io.debezium.connector.mysql.MySqlConnector"

func withFile(t *testing.T, text string) pipeline.Input {
	return pipeline.Input{
		Source: pipelinetest.Side(t, schema.MySQL, "CREATE TABLE shop.t (id int PRIMARY KEY);"),
		Files:  []pipeline.File{{Name: "c", Text: strings.ReplaceAll(text, "CLASS", mysqlClass)}},
	}
}

func TestEachFormatIsRead(t *testing.T) {
	tests := map[string]string{
		"flat JSON":       `{"connector.class": "CLASS", "tasks.max": 1, "x": null, "table.exclude.list": "shop.t"}`,
		"nested JSON":     `[{"name": "c", "config": {"connector.class": "CLASS", "Table.Exclude.List": "shop.t"}}]`,
		"properties":      "connector.class=CLASS\ntable.blacklist = shop.x,\\\n  shop.t\n",
		"Debezium Server": "debezium.source.connector.class=CLASS\ndebezium.source.table.exclude.list=shop.t\n",
		"YAML":            "config:\n  connector.class: CLASS\n\t\n  table.exclude.list: shop.t\n",
		"Strimzi":         "kind: Secret\n---\nspec:\n  class: CLASS\n  config:\n    a: &a shop.t\n    table.exclude.list: *a\n",
	}
	for name, text := range tests {
		in := withFile(t, text)
		if route := pipelinetest.Build(t, debezium.Product, in).Route(in.Source.Catalog.Tables[0]); !route.Excluded {
			t.Errorf("%s: the list was not read", name)
		}
	}
}

func TestFaultyFiles(t *testing.T) {
	tests := []struct{ text, want string }{
		{text: "{\n\"connector.class\": \"CLASS\"\n\"a\": 1}", want: "c:3: this is not a connector's configuration in valid JSON"},
		{text: `{"connector.class": "CLASS", "table.include.list": ["a"]}`, want: "c: table.include.list must be one text"},
		{text: "config:\n  table.include.list: [a]\n", want: "c: table.include.list must be one text"},
		{text: `{"name": "CLASS"}`, want: "c: no connector.class was found"},
		{text: "connector.class=io.debezium.connector.oracle.OracleConnector", want: "c: its connector is not one for MySQL"},
		{text: "connector.class=CLASS\ntable.whitelist=a\ntable.exclude.list=b", want: "c: table.include.list and table.exclude.list are both set"},
		{text: "connector.class=CLASS\ndatabase.include.list=(", want: `c: the database list: "(" is not a valid pattern`},
		{text: "connector.class=CLASS\nmessage.key.columns=shop.t", want: "c: message.key.columns must read"},
	}
	for _, test := range tests {
		pipelinetest.WantError(t, debezium.Product, withFile(t, test.text), test.want)
	}
}

func FuzzConnectorJSON(f *testing.F) {
	head := pipeline.File{Name: "c.json", Text: `{"database.password": "` + pipelinetest.Password + `", `}
	pipelinetest.FuzzFile(f, schema.MySQL, head,
		`"config": {"connector.class": "`+mysqlClass+`", "table.include.list": "shop\\.(?!x)\\Qt\\E,shop.u", `+
			`"column.include.list": "shop.t.id", "message.key.columns": "(.*).u:a,b"}}`)
}

func FuzzConnectorText(f *testing.F) {
	head := pipeline.File{Name: "c.conf", Text: "database.password: " + pipelinetest.Password + "\n"}
	pipelinetest.FuzzFile(f, schema.MySQL, head,
		"connector.class="+mysqlClass+"\ntable.exclude.list=shop\\\\.t,\\\n shop.x\ntransforms=a\n",
		"spec:\n  class: "+mysqlClass+"\n  config:\n    a: &a shop.t\n    table.include.list: *a\n---\nkind: Secret\n")
}

// The file is a worker's reply, with a source and then a sink.
func FuzzSinks(f *testing.F) {
	const running = `"status": {"connector": {"state": "RUNNING"}, "tasks": [{"id": 0, "state": "RUNNING"}]}`
	head := pipeline.File{Name: "connectors.json", Text: `{"in": {` + running + `, "info": {"config": {"connector.class": "` + mysqlClass +
		`", "topic.prefix": "cdc", "database.password": "` + pipelinetest.Password + `"}}}, "out": {`}
	const unwrap = `"transforms": "u,r,k", "transforms.u.type": "io.debezium.transforms.ExtractNewRecordState", "transforms.u.add.fields": "op",
		"transforms.r.type": "org.apache.kafka.connect.transforms.RegexRouter", "transforms.r.regex": "cdc.(.*)", "transforms.r.replacement": "$1",
		"transforms.k.type": "org.apache.kafka.connect.transforms.ReplaceField$Value", "transforms.k.renames": "a:b"`

	var seeds []string
	for _, sink := range []string{
		`io.debezium.connector.jdbc.JdbcSinkConnector", "insert.mode": "upsert", "primary.key.mode": "record_key", "schema.evolution": "basic"`,
		`io.confluent.connect.jdbc.JdbcSinkConnector", "table.name.format": "${topic}", "pk.mode": "record_value", "pk.fields": "id", ` + unwrap,
		`com.clickhouse.kafka.connect.ClickHouseSinkConnector", "database": "shop", "topic2TableMap": "cdc.shop.t=t", ` + unwrap,
		`com.starrocks.connector.kafka.StarRocksSinkConnector", "starrocks.topic2table.map": "cdc.shop.t:t"`,
		`org.apache.doris.kafka.connector.DorisSinkConnector", "doris.database": "shop", "doris.topic2table.map": "cdc.shop.t:t"`,
		`org.apache.iceberg.connect.IcebergSinkConnector", "iceberg.tables": "shop.t"`,
	} {
		seeds = append(seeds, running+`, "info": {"config": {"topics.regex": "cdc\\..*", "connector.class": "`+sink+"}}}}")
	}
	pipelinetest.FuzzFile(f, schema.MySQL, head, seeds...)
}
