package schema

// State is a setting that is on, off or, as the zero value, unknown.
type State string

// The known states.
const (
	On  State = "on"
	Off State = "off"
)

// Logging is what a server writes to its change log.
type Logging struct {
	// Archive and Force are Oracle's ARCHIVELOG mode and FORCE LOGGING.
	Archive State `json:"archive,omitempty"`
	Force   State `json:"force,omitempty"`
	// ForcedInPDB and ForcedTablespaces say where else FORCE LOGGING is on. They are read only if Force is off.
	ForcedInPDB       bool     `json:"forced_in_pdb,omitempty" reading:"2"`
	ForcedTablespaces []string `json:"forced_tablespaces,omitempty" reading:"2"`
	// Database, PDB and Schemas are Oracle's supplemental logging above tables.
	Database Supplemental    `json:"database,omitzero"`
	PDB      Supplemental    `json:"pdb,omitzero"`
	Schemas  []SchemaLogging `json:"schemas,omitempty"`
	// GroupsRead is set when a table without LogGroups is known to have none.
	GroupsRead bool `json:"groups_read,omitempty"`

	WALLevel string `json:"wal_level,omitempty"`

	Binlog                State  `json:"binlog,omitempty"`
	BinlogFormat          string `json:"binlog_format,omitempty"`
	BinlogRowImage        string `json:"binlog_row_image,omitempty"`
	BinlogRowMetadata     string `json:"binlog_row_metadata,omitempty"`
	BinlogRowValueOptions string `json:"binlog_row_value_options,omitempty"`
}

// Supplemental is Oracle's supplemental logging at one level.
type Supplemental struct {
	Minimal    State `json:"minimal,omitempty"`
	PrimaryKey State `json:"primary_key,omitempty"`
	Unique     State `json:"unique,omitempty"`
	ForeignKey State `json:"foreign_key,omitempty"`
	All        State `json:"all,omitempty"`
}

// SchemaLogging is the logging that covers every table of one schema.
type SchemaLogging struct {
	Schema string `json:"schema"`
	Supplemental
}

// LogKind says which columns a log group covers.
type LogKind string

// The kinds of log group. Only LogColumns is a frozen list; the others follow DDL.
const (
	LogColumns    LogKind = "columns"
	LogPrimaryKey LogKind = "primary key"
	LogUnique     LogKind = "unique"
	LogForeignKey LogKind = "foreign key"
	LogAll        LogKind = "all"
)

// LogGroup is Oracle's supplemental logging on one table.
type LogGroup struct {
	Name    string   `json:"name,omitempty"`
	Kind    LogKind  `json:"kind"`
	Columns []string `json:"columns,omitempty"`
	// Always is set when Columns are logged even if none of them changed.
	Always bool `json:"always,omitempty"`
}

// ReplicaIdentity is what PostgreSQL logs of an old row. The zero value is
// DEFAULT: the primary key.
type ReplicaIdentity struct {
	// Kind is "full", "nothing", "index" or empty.
	Kind  string `json:"kind,omitempty"`
	Index string `json:"index,omitempty"`
}

// Publication is a PostgreSQL publication.
type Publication struct {
	Name      string           `json:"name"`
	AllTables bool             `json:"all_tables,omitempty"`
	Schemas   []string         `json:"schemas,omitempty"`
	Tables    []PublishedTable `json:"tables,omitempty"`
	// Omits lists those of insert, update, delete and truncate that it leaves out.
	Omits   []string `json:"omits,omitempty"`
	ViaRoot bool     `json:"via_root,omitempty"`
	// Generated is set when stored generated columns are published.
	Generated bool `json:"generated,omitempty"`
}

// PublishedTable is a table that a publication names.
type PublishedTable struct {
	Table   Name     `json:"table"`
	Columns []string `json:"columns,omitempty"`
	Where   string   `json:"where,omitempty"`
}
