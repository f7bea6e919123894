package ground

import (
	"strings"
	"testing"

	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/internal/pipeline/connect/sink"
	"github.com/driftcheck/driftcheck/internal/pipeline/debezium"
	"github.com/driftcheck/driftcheck/internal/pipeline/flinkcdc"
	"github.com/driftcheck/driftcheck/internal/pipeline/settinglist"
	"github.com/driftcheck/driftcheck/schema"
)

// expectListed asks classes for their settings, each of which has to stand under a heading of the list.
func expectListed(t *testing.T, java *Java, list *settinglist.List, classes ...string) {
	t.Helper()
	for _, class := range classes {
		names := strings.Fields(java.Must(t, "settings", class))
		if len(names) == 0 {
			t.Errorf("%s has no settings", class)
		}
		var missing []string
		for _, name := range names {
			if !list.Lists(name) {
				missing = append(missing, name)
			}
		}
		if len(missing) > 0 {
			t.Errorf("the list lacks these of %s: %s", class, strings.Join(missing, " "))
		}
	}
}

func TestDebeziumsSettingsAreListed(t *testing.T) {
	const (
		ofSources = "org.apache.kafka.connect.runtime.SourceConnectorConfig"
		ofSinks   = "org.apache.kafka.connect.runtime.SinkConnectorConfig"
		prefix    = "io.debezium.connector."
		jdbc      = prefix + "jdbc.JdbcSinkConnector"
	)
	java := KafkaConnect.Start(t)
	for class, family := range map[string]schema.Engine{
		"mysql.MySqlConnector":         schema.MySQL,
		"postgresql.PostgresConnector": schema.Postgres,
	} {
		expectListed(t, java, debezium.Settings(family), prefix+class, prefix+class+"Config", ofSources)
	}
	expectListed(t, java, sink.Settings(jdbc), jdbc, jdbc+"Config", ofSinks)
	for class, family := range map[string]schema.Engine{"oracle.OracleConnector": schema.Oracle, "mariadb.MariaDbConnector": schema.MySQL} {
		expectListed(t, OracleGrammar.Start(t), debezium.Settings(family), prefix+class, prefix+class+"Config")
	}
}

func TestTheTransformsSettingsAreListed(t *testing.T) {
	for _, class := range []string{
		"io.debezium.transforms.ExtractNewRecordState",
		"io.debezium.transforms.ByLogicalTableRouter",
		"org.apache.kafka.connect.transforms.RegexRouter",
		"org.apache.kafka.connect.transforms.ReplaceField$Value",
		"org.apache.kafka.connect.transforms.InsertField$Value",
		"org.apache.kafka.connect.transforms.MaskField$Value",
	} {
		expectListed(t, KafkaConnect.Start(t), connect.TransformSettings(class), class)
	}
}

func TestFlinkCDCsSettingsAreListed(t *testing.T) {
	const prefix = "org.apache.flink.cdc."
	inEveryRelease := map[string]string{
		"pipeline":       "common.pipeline.PipelineOptions",
		"source mysql":   "connectors.mysql.factory.MySqlDataSourceFactory",
		"sink starrocks": "connectors.starrocks.sink.StarRocksDataSinkFactory",
		"sink doris":     "connectors.doris.factory.DorisDataSinkFactory",
	}
	inNewest := map[string]string{
		"source postgres": "connectors.postgres.factory.PostgresDataSourceFactory",
		"sink paimon":     "connectors.paimon.sink.PaimonDataSinkFactory",
		"sink iceberg":    "connectors.iceberg.sink.IcebergDataSinkFactory",
	}
	expectAll := func(t *testing.T, helper *Helper, classes map[string]string) {
		for block, class := range classes {
			expectListed(t, helper.Start(t), flinkcdc.Settings(block), prefix+class)
		}
	}
	expectAll(t, FlinkCDC, inEveryRelease)
	t.Run("newest", func(t *testing.T) {
		expectAll(t, NewestFlinkCDC, inEveryRelease)
		expectAll(t, NewestFlinkCDC, inNewest)
	})
}
