package oracle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/introspect/internal/live"
	"github.com/driftcheck/driftcheck/schema"
)

// healthyState is a primary on which the login OGG may capture and apply, the latter through a role.
const healthyState = `SET search_path = dictionary;
	UPDATE v$database SET database_role = 'PRIMARY', open_mode = 'READ WRITE';
	INSERT INTO v$parameter VALUES ('enable_goldengate_replication', 'TRUE'), ('compatible', '19.0.0'),
		('cluster_database', 'FALSE'), ('streams_pool_size', '0'), ('sga_target', '1610612736');
	INSERT INTO v$containers VALUES ('READER', 'NO');
	INSERT INTO v$streams_pool_statistics VALUES (10, 100);
	INSERT INTO v$archived_log VALUES (1, 1, 1, now() - interval '4 days', 100, 10, 512, 'NO', 'YES'),
		(1, 1, 2, now() - interval '3 days', 200, 10, 512, 'NO', 'NO'), (1, 1, 2, now() - interval '3 days', 200, 10, 512, 'NO', 'YES'),
		(1, 1, 3, now() - interval '2 hours 30 minutes', 300, 10, 512, 'NO', 'NO');
	INSERT INTO capture VALUES ('OGG$CAP_E', 150);
	INSERT INTO users VALUES ('OGG', 'OPEN');
	INSERT INTO role_privs VALUES ('OGG', 'WRITER', 'YES'), ('OGG', 'OGG_CAPTURE', 'YES'), ('OGG', 'OGG_APPLY', 'YES');
	INSERT INTO sys_privs VALUES ('OGG', 'CREATE SESSION'), ('OGG', 'LOGMINING'), ('OGG', 'READ ANY TABLE'), ('WRITER', 'INSERT ANY TABLE');
	INSERT INTO schema_privs VALUES ('WRITER', 'UPDATE ANY TABLE', 'SHOP');
	INSERT INTO tab_privs VALUES ('OGG', 'SHOP', 'CODES', 'DELETE'), ('PUBLIC', 'SHOP', 'ORDERS', 'DELETE');
	INSERT INTO sequences VALUES ('SHOP', 'NUMBERS', 1, 1e25);
	UPDATE constraints SET "deferrable" = 'NOT DEFERRABLE';
	UPDATE tables SET row_movement = 'ENABLED'`

var pipelineFiles = fstest.MapFS{
	"ogg/e.prm": {Data: []byte("EXTRACT e\nEXTTRAIL ./dirdat/aa\nTABLE shop.codes;\nTABLE shop.orders;\n")},
	"ogg/r.prm": {Data: []byte("REPLICAT r\nMAP shop.*, TARGET shop.*;\n")},
	"miner":     {Data: []byte("connector.class=io.debezium.connector.oracle.OracleConnector\ntable.include.list=SHOP.CODES,SHOP.ORDERS\n")},
}

// badState is a change to the healthy dictionary. The findings that are expected of it are model-labelled.
type badState struct {
	spoil string
	// want is the finding's rule and severity, and says is in its message or its fix.
	want, says string
	// pipeline is GoldenGate unless given.
	pipeline  string
	isCutover bool
}

var badSources = []badState{
	{spoil: "UPDATE v$parameter SET value = 'FALSE' WHERE name LIKE 'enable%'", want: "server-unfit error", says: "= TRUE SCOPE = BOTH"},
	{spoil: "UPDATE v$parameter SET value = '11.1.0' WHERE name = 'compatible'", want: "server-unfit warning", says: "compatible is 11.1.0"},
	{spoil: "UPDATE v$parameter SET value = '0' WHERE name = 'sga_target'", want: "server-unfit warning", says: "Nothing sizes"},
	{spoil: "UPDATE v$streams_pool_statistics SET total_memory_allocated = 95", want: "server-unfit warning", says: "95% full"},
	{spoil: "UPDATE v$database SET database_role = 'PHYSICAL STANDBY'", want: "server-unfit warning", says: "physical standby"},
	{spoil: "UPDATE v$containers SET application_root = 'YES'", want: "server-unfit warning", says: "root container"},
	{spoil: `UPDATE v$archived_log SET deleted = 'YES' WHERE "sequence#" = 2; DELETE FROM capture`, want: "log-retention warning", says: "only 2 hours"},
	{spoil: "UPDATE capture SET required_checkpoint_scn = 50", want: "log-retention error", says: "OGG$CAP_E needs"},
	{
		spoil: "INSERT INTO v$session VALUES (77, 'AB'); INSERT INTO v$transaction VALUES ('AB', now() - interval '2 hours')",
		want:  "process-lagging warning", says: "77",
	},
	{spoil: `UPDATE constraints SET "deferrable" = 'DEFERRABLE' WHERE constraint_name = 'ORDERS_PK'`, want: "server-unfit info", says: "is deferrable"},
	{spoil: "UPDATE users SET account_status = 'EXPIRED & LOCKED'", want: "pipeline-grant error", says: "ALTER USER OGG ACCOUNT UNLOCK"},
	{spoil: "DELETE FROM sys_privs WHERE privilege = 'CREATE SESSION'", want: "pipeline-grant error", says: "GRANT CREATE SESSION TO OGG"},
	{spoil: "DELETE FROM role_privs WHERE granted_role = 'OGG_CAPTURE'", want: "pipeline-grant error", says: "GRANT OGG_CAPTURE TO OGG"},

	{pipeline: "miner", spoil: "DELETE FROM sys_privs WHERE privilege = 'LOGMINING'", want: "pipeline-grant error", says: "GRANT LOGMINING TO OGG"},
	{pipeline: "miner", spoil: "DELETE FROM sys_privs WHERE privilege LIKE 'READ%'", want: "pipeline-grant error", says: "GRANT SELECT ON SHOP.ORDERS TO OGG"},
	{pipeline: "miner", spoil: "UPDATE v$parameter SET value = 'TRUE' WHERE name = 'cluster_database'", want: "server-unfit info", says: "RAC"},
	{pipeline: "miner", spoil: "UPDATE v$archived_log SET blocks = 2e9", want: "server-unfit info", says: "of redo a day"},
	{
		pipeline: "miner", spoil: "UPDATE tab_partitions SET compression = 'ENABLED', compress_for = 'QUERY HIGH' WHERE table_name = 'ORDERS'",
		want: "capture-unsupported info", says: "compressed for query high",
	},
	{pipeline: "miner", spoil: "INSERT INTO encrypted_columns VALUES ('SHOP', 'ORDERS')", want: "capture-unsupported info", says: "ORDERS is encrypted"},
}

var badTargets = []badState{
	{spoil: "UPDATE v$parameter SET value = 'FALSE' WHERE name LIKE 'enable%'", want: "server-unfit error", says: "FALSE on the target"},
	{spoil: "UPDATE v$database SET open_mode = 'READ ONLY WITH APPLY'", want: "target-refuses error", says: "ORA-16000"},
	{spoil: "INSERT INTO apply_error VALUES ('OGG$R'), ('OGG$R')", want: "errors-suppressed warning", says: "OGG$R has transactions"},
	{spoil: "UPDATE indexes SET index_type = 'NORMAL/REV' WHERE index_name = 'ORDERS_PK'", want: "server-unfit info", says: "reverse-key index"},
	{spoil: "DELETE FROM role_privs WHERE granted_role = 'OGG_APPLY'", want: "pipeline-grant error", says: "GRANT OGG_APPLY TO OGG"},
	{spoil: "UPDATE role_privs SET default_role = 'NO' WHERE granted_role = 'WRITER'", want: "pipeline-grant error", says: "INSERT, UPDATE ON SHOP.CODES"},
	{spoil: "DELETE FROM tab_privs WHERE grantee = 'PUBLIC'", want: "pipeline-grant error", says: "GRANT DELETE ON SHOP.ORDERS TO OGG"},
	{spoil: "UPDATE tables SET read_only = 'YES' WHERE table_name = 'CODES'", want: "target-refuses error", says: "ALTER TABLE SHOP.CODES READ WRITE"},
	{spoil: "UPDATE constraints SET status = 'DISABLED' WHERE constraint_name = 'ORDERS_FK'", want: "target-refuses error", says: "ORA-25128"},
	{spoil: "UPDATE indexes SET status = 'UNUSABLE' WHERE index_name = 'ORDERS_PK'", want: "target-refuses error", says: "ORA-01502"},
	{spoil: "UPDATE tables SET row_movement = 'DISABLED'", want: "target-refuses warning", says: "ENABLE ROW MOVEMENT"},
	{spoil: "UPDATE sequences SET last_number = 1e25 - 1000", isCutover: true, want: "sequence-behind error", says: "10000000000000000000000000"},
}

func (s *standIn) readForCutover(t *testing.T) *schema.Catalog {
	t.Helper()
	catalog, err := s.tryRead(t, live.Request{Progress: func(string) {}, Cutover: true})
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

// isFoundIn compares two readings, and also returns all that was said.
func (state badState) isFoundIn(t *testing.T, source, target *schema.Catalog) (bool, string) {
	t.Helper()
	pipeline := diff.Pipeline{Files: pipelineFiles, Inputs: []string{cmp.Or(state.pipeline, "ogg")}, CaptureUser: "ogg", ApplyUser: "ogg"}
	report, err := diff.Compare(source, target, diff.Options{Pipeline: pipeline, Cutover: state.isCutover})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, f := range report.Findings {
		lines = append(lines, fmt.Sprintf("%s %s: %s %+v", f.Rule, f.Severity, f.Message, f.Fix))
	}
	isWanted := func(line string) bool {
		return strings.HasPrefix(line, state.want+":") && strings.Contains(line, state.says)
	}
	return slices.ContainsFunc(lines, isWanted), strings.Join(lines, "\n")
}

func TestStatesOfADatabase(t *testing.T) {
	db := newStandIn(t, newestRelease, "READER")
	db.database.Exec(t, healthyState)
	healthy := db.readForCutover(t)
	if len(healthy.Server.Refused) > 0 {
		t.Fatalf("a query failed: %+v", healthy.Server.Refused)
	}

	const eachTable = `SELECT format('%s', tablename) FROM pg_tables WHERE schemaname = 'dictionary' \gexec`
	db.database.Exec(t, "CREATE SCHEMA healthy; "+fmt.Sprintf(eachTable, "CREATE TABLE healthy.%1$I AS TABLE dictionary.%1$I"))
	restore := fmt.Sprintf(eachTable, "DELETE FROM dictionary.%1$I; INSERT INTO dictionary.%1$I TABLE healthy.%1$I")

	for side, states := range map[string][]badState{"source": badSources, "target": badTargets} {
		for _, state := range states {
			t.Run(side+"/"+state.says, func(t *testing.T) {
				if found, said := state.isFoundIn(t, healthy, healthy); found {
					t.Errorf("a healthy pair gives:\n%s", said)
				}
				db.database.Exec(t, "SET search_path = dictionary; "+state.spoil)
				defer db.database.Exec(t, restore)
				sides := map[string]*schema.Catalog{"source": healthy, "target": healthy}
				sides[side] = db.readForCutover(t)
				if found, said := state.isFoundIn(t, sides["source"], sides["target"]); !found {
					t.Errorf("want %s, got:\n%s", state.want, said)
				}
			})
		}
	}
}

func TestStateThatIsRefused(t *testing.T) {
	db := newStandIn(t, oldestRelease, "SHOP")
	if refused := db.readForCutover(t).Server.Refused; len(refused) > 0 {
		t.Errorf("a query does not suit release 11: %+v", refused)
	}

	db.revokeCatalogRole(t)
	catalog := db.read(t)
	report, err := diff.Compare(catalog, catalog, diff.Options{Pipeline: diff.Pipeline{Files: pipelineFiles, Inputs: []string{"ogg"}, CaptureUser: "ogg"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range report.Findings {
		if f.Severity != diff.Info && slices.Contains([]string{"server-unfit", "pipeline-grant", "log-retention"}, f.Rule) {
			t.Errorf("what is not known gives %s", f.Message)
		}
	}
	namesGrant := func(caveat schema.Caveat) bool {
		return strings.Contains(caveat.What, "archived logs") && strings.Contains(caveat.Why, "GRANT SELECT_CATALOG_ROLE TO SHOP")
	}
	if !slices.ContainsFunc(report.NotChecked, namesGrant) {
		t.Errorf("not checked: %+v", report.NotChecked)
	}
}
