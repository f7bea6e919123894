package oracle

// query is a file in sql/, and how it is run.
type query struct {
	name string
	// view is the first that it reads. Errors and gaps name it.
	view string
	// bindsOwner is set when it takes the schema as :1.
	bindsOwner bool
	// selectsLong is set when it has a LONG column.
	selectsLong bool
	// hasLaterColumns is set when its text marks columns that older releases lack.
	hasLaterColumns bool
	fallback        fallback
}

// fallback is what can be read when a query's DBA_ views are refused.
type fallback uint8

const (
	// allViews are the ALL_ views, which show only the login's own schema in full.
	allViews fallback = iota
	// completeAllViews are ALL_ views that hide nothing.
	completeAllViews
	noFallback
)

// The queries for the database.
var (
	versionQuery           = query{name: "version", view: "product_component_version", hasLaterColumns: true, fallback: noFallback}
	sessionQuery           = query{name: "session", view: "dual", fallback: noFallback}
	usersQuery             = query{name: "users", view: "all_users", fallback: noFallback}
	charsetsQuery          = query{name: "charsets", view: "nls_database_parameters", fallback: noFallback}
	stringSizeQuery        = query{name: "string_size", view: "v$parameter", fallback: noFallback}
	databaseQuery          = query{name: "database", view: "v$database", fallback: noFallback}
	pdbLoggingQuery        = query{name: "pdb_logging", view: "dba_supplemental_logging", fallback: noFallback}
	forcedPDBQuery         = query{name: "pdb_forced", view: "dba_pdbs", hasLaterColumns: true, fallback: noFallback}
	forcedTablespacesQuery = query{name: "forced_tablespaces", view: "dba_tablespaces", fallback: noFallback}
	tablespacesQuery       = query{name: "tablespaces", view: "dba_data_files", fallback: noFallback}
)

// The queries for each schema.
var (
	tablesQuery            = query{name: "tables", view: "dba_tables", bindsOwner: true}
	objectTablesQuery      = query{name: "object_tables", view: "dba_object_tables", bindsOwner: true}
	materializedViewsQuery = query{name: "materialized_views", view: "dba_mviews", bindsOwner: true}
	ddlTimesQuery          = query{name: "ddl_times", view: "dba_objects", bindsOwner: true}
	triggersQuery          = query{name: "triggers", view: "dba_triggers", bindsOwner: true}
	quotasQuery            = query{name: "quotas", view: "dba_ts_quotas", bindsOwner: true, fallback: noFallback}

	columnsQuery        = query{name: "columns", view: "dba_tab_cols", bindsOwner: true, hasLaterColumns: true}
	defaultsQuery       = query{name: "defaults", view: "dba_tab_cols", bindsOwner: true, selectsLong: true}
	identitiesQuery     = query{name: "identities", view: "dba_tab_identity_cols", bindsOwner: true}
	tableCommentsQuery  = query{name: "table_comments", view: "dba_tab_comments", bindsOwner: true}
	columnCommentsQuery = query{name: "column_comments", view: "dba_col_comments", bindsOwner: true}

	keysQuery             = query{name: "keys", view: "dba_constraints", bindsOwner: true}
	checksQuery           = query{name: "checks", view: "dba_constraints", bindsOwner: true, selectsLong: true}
	indexesQuery          = query{name: "indexes", view: "dba_indexes", bindsOwner: true}
	indexExpressionsQuery = query{name: "index_expressions", view: "dba_ind_expressions", bindsOwner: true, selectsLong: true}

	partitionedQuery       = query{name: "partitioned", view: "dba_part_tables", bindsOwner: true, hasLaterColumns: true}
	partitionKeysQuery     = query{name: "partition_keys", view: "dba_part_key_columns", bindsOwner: true}
	subpartitionKeysQuery  = query{name: "subpartition_keys", view: "dba_subpart_key_columns", bindsOwner: true}
	partitionsQuery        = query{name: "partitions", view: "dba_tab_partitions", bindsOwner: true, selectsLong: true}
	hashSubpartitionsQuery = query{name: "hash_subpartitions", view: "dba_tab_subpartitions", bindsOwner: true}
	templatesQuery         = query{
		name: "subpartition_templates", view: "dba_subpartition_templates", bindsOwner: true, selectsLong: true,
	}
	subpartitionsQuery = query{name: "subpartitions", view: "dba_tab_subpartitions", bindsOwner: true, selectsLong: true}

	logGroupsQuery     = query{name: "log_groups", view: "dba_log_groups", bindsOwner: true}
	supportModeQuery   = query{name: "support_mode", view: "dba_goldengate_support_mode", bindsOwner: true, fallback: noFallback}
	schemaLoggingQuery = query{
		name:       "schema_logging",
		view:       "dba_capture_prepared_schemas",
		bindsOwner: true,
		fallback:   completeAllViews,
	}
)

// The queries for the state of the database.
var (
	roleQuery             = query{name: "role", view: "v$database", fallback: noFallback}
	parametersQuery       = query{name: "parameters", view: "v$parameter", fallback: noFallback}
	containerQuery        = query{name: "container", view: "v$containers", hasLaterColumns: true, fallback: noFallback}
	streamsPoolQuery      = query{name: "streams_pool", view: "v$streams_pool_statistics", fallback: noFallback}
	archivedLogsQuery     = query{name: "archived_logs", view: "v$archived_log", fallback: noFallback}
	starvedCapturesQuery  = query{name: "starved_captures", view: "dba_capture", fallback: noFallback}
	applyErrorsQuery      = query{name: "apply_errors", view: "dba_apply_error", fallback: noFallback}
	transactionsQuery     = query{name: "transactions", view: "v$transaction", fallback: noFallback}
	accountsQuery         = query{name: "accounts", view: "dba_users", fallback: noFallback}
	roleGrantsQuery       = query{name: "role_grants", view: "dba_role_privs", fallback: noFallback}
	systemGrantsQuery     = query{name: "system_grants", view: "dba_sys_privs", fallback: noFallback}
	goldenGateGrantsQuery = query{name: "goldengate_grants", view: "dba_goldengate_privileges", fallback: noFallback}
)

// The queries for the state of each schema.
var (
	tableGrantsQuery       = query{name: "table_grants", view: "dba_tab_privs", bindsOwner: true, fallback: noFallback}
	schemaGrantsQuery      = query{name: "schema_grants", view: "dba_schema_privs", bindsOwner: true, fallback: noFallback}
	objectsQuery           = query{name: "objects", view: "dba_tables", bindsOwner: true, fallback: noFallback}
	sequencesQuery         = query{name: "sequences", view: "dba_sequences", bindsOwner: true}
	identitySequencesQuery = query{name: "identity_sequences", view: "dba_tab_identity_cols", bindsOwner: true, hasLaterColumns: true}
)

// The queries for an exact comparison, on each schema.
var (
	viewTextsQuery             = query{name: "view_texts", view: "dba_views", bindsOwner: true, selectsLong: true}
	materializedViewTextsQuery = query{name: "materialized_view_texts", view: "dba_mviews", bindsOwner: true, selectsLong: true}
	sequenceOptionsQuery       = query{name: "sequence_options", view: "dba_sequences", bindsOwner: true}
	sourceQuery                = query{name: "source", view: "dba_source", bindsOwner: true}
	synonymsQuery              = query{name: "synonyms", view: "dba_synonyms", bindsOwner: true}
	privilegesQuery            = query{name: "privileges", view: "dba_tab_privs", bindsOwner: true, fallback: noFallback}
	deferredQuery              = query{name: "deferred", view: "dba_constraints", bindsOwner: true}
	indexOrdersQuery           = query{name: "index_orders", view: "dba_ind_columns", bindsOwner: true}
)
