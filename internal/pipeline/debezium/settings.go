package debezium

import (
	_ "embed"
	"regexp"

	"github.com/driftcheck/driftcheck/internal/pipeline/connect"
	"github.com/driftcheck/driftcheck/internal/pipeline/settinglist"
	"github.com/driftcheck/driftcheck/schema"
)

var (
	//go:embed settings/common.txt
	commonSettings string
	//go:embed settings/mysql.txt
	mysqlSettings string
	//go:embed settings/postgres.txt
	postgresSettings string
	//go:embed settings/oracle.txt
	oracleSettings string
)

// sourceClass is the connectors for one family of engines.
type sourceClass struct {
	// names matches connector.class. Kafka Connect also takes a class's simple name, with or without "Connector".
	names    *regexp.Regexp
	usual    string
	settings func() *settinglist.List
}

var sourceClasses = map[schema.Engine]sourceClass{
	schema.Oracle: {
		names:    regexp.MustCompile(`^io\.debezium\.connector\.oracle\.|^Oracle(Connector)?$`),
		usual:    "OracleConnector",
		settings: connect.SettingList(commonSettings, oracleSettings),
	},
	schema.MySQL: {
		names:    regexp.MustCompile(`^io\.debezium\.connector\.(mysql|mariadb)\.|^(MySql|MariaDb)(Connector)?$`),
		usual:    "MySqlConnector",
		settings: connect.SettingList(commonSettings, mysqlSettings),
	},
	schema.Postgres: {
		names:    regexp.MustCompile(`^io\.debezium\.connector\.postgresql\.|^Postgres(Connector)?$`),
		usual:    "PostgresConnector",
		settings: connect.SettingList(commonSettings, postgresSettings),
	},
}

// Settings returns the list of the connector for a family of engines, or nil if it has none.
func Settings(family schema.Engine) *settinglist.List {
	class, isKnown := sourceClasses[family]
	if !isKnown {
		return nil
	}
	return class.settings()
}
