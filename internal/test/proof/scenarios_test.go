package proof

// scenario is a drift that the random schemas do not draw.
type scenario struct {
	name   string
	source string
	target string
	// unchanged is a query whose result the script must leave as it is. {schema} stands for the current schema.
	unchanged string
	// errorsLeft is the rules of the errors that only a person can fix.
	errorsLeft []string
}

var portableScenarios = []scenario{
	{
		name:   "both ends of a foreign key",
		source: `CREATE TABLE p (id bigint PRIMARY KEY); CREATE TABLE c (id int PRIMARY KEY, p bigint, CONSTRAINT fk FOREIGN KEY (p) REFERENCES p (id));`,
		target: `CREATE TABLE p (id int PRIMARY KEY); CREATE TABLE c (id int PRIMARY KEY, p int, CONSTRAINT fk FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE);
			INSERT INTO p VALUES (1); INSERT INTO c VALUES (2, 1);`,
		unchanged: "SELECT * FROM c, p; " + foreignKeys,
	},
	{
		name:   "both ends become text",
		source: `CREATE TABLE p (id varchar(20) PRIMARY KEY); CREATE TABLE c (id int PRIMARY KEY, p varchar(20), CONSTRAINT fk2 FOREIGN KEY (p) REFERENCES p (id));`,
		target: `CREATE TABLE p (id int PRIMARY KEY); CREATE TABLE c (id int PRIMARY KEY, p int, CONSTRAINT fk2 FOREIGN KEY (p) REFERENCES p (id));
			INSERT INTO p VALUES (1); INSERT INTO c VALUES (2, 1);`,
		unchanged: "SELECT * FROM c, p; " + foreignKeys,
	},
	{
		name:   "a chain of foreign keys with one end left behind",
		source: `CREATE TABLE a (id varchar(20) PRIMARY KEY); CREATE TABLE b (id varchar(20) PRIMARY KEY); CREATE TABLE c (id int PRIMARY KEY);`,
		target: `CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY, FOREIGN KEY (id) REFERENCES a (id));
			CREATE TABLE c (id int PRIMARY KEY, FOREIGN KEY (id) REFERENCES b (id)); INSERT INTO a VALUES (1); INSERT INTO b VALUES (1); INSERT INTO c VALUES (1);`,
		unchanged:  "SELECT * FROM a, b, c; " + foreignKeys,
		errorsLeft: []string{"type-loss", "type-loss"},
	},
}

const foreignKeys = "SELECT constraint_name, delete_rule FROM information_schema.referential_constraints WHERE constraint_schema = {schema} ORDER BY 1;"

var mysqlScenarios = []scenario{
	{
		name:   "all that a column has is kept",
		source: `CREATE TABLE t (id bigint PRIMARY KEY, name varchar(80), at datetime(6), state enum('c','a','b'), tags set('y','x','z'), n bigint, twice bigint AS (n * 2));`,
		target: `CREATE TABLE t (id int AUTO_INCREMENT PRIMARY KEY COMMENT 'it''s \\ the\nid', name varchar(40) CHARACTER SET latin1 DEFAULT 'é\\''' COMMENT '*/ ;',
			at datetime DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP, state enum('b','a') DEFAULT 'a', tags set('x','y'), n int DEFAULT (1 + 1), twice int AS (n * 2), KEY (name));
			INSERT INTO t (id, tags) VALUES (7, 'x,y');`,
		unchanged: `SELECT id, name, UNIX_TIMESTAMP(at) DIV 1, state, state + 0, tags, twice, n FROM t;
			SELECT column_name, column_comment, REGEXP_REPLACE(CONCAT(IFNULL(column_default, ''), extra), '[(]6?[)]', '') FROM information_schema.columns WHERE table_schema = DATABASE() ORDER BY 1;
			SELECT index_name FROM information_schema.statistics WHERE table_schema = DATABASE() ORDER BY 1;`,
	},
	{
		name: "date partitions",
		source: `CREATE TABLE t (day date PRIMARY KEY) PARTITION BY RANGE (TO_DAYS(day)) (PARTITION a VALUES LESS THAN (TO_DAYS('2020-01-01')), PARTITION b VALUES LESS THAN (TO_DAYS('2200-01-01')));
			CREATE TABLE fresh (day date, n int, PRIMARY KEY (day, n)) PARTITION BY RANGE (YEAR(day)) SUBPARTITION BY HASH (n) SUBPARTITIONS 2 (PARTITION a VALUES LESS THAN (2200));`,
		target:    `CREATE TABLE t (day date PRIMARY KEY) PARTITION BY RANGE (TO_DAYS(day)) (PARTITION a VALUES LESS THAN (TO_DAYS('2020-01-01'))); INSERT INTO t VALUES ('2019-01-01');`,
		unchanged: "SELECT * FROM t",
	},
}

var postgresScenarios = []scenario{
	{
		name: "all that a column has is kept",
		source: `CREATE SCHEMA "o'ther"; CREATE TYPE "o'ther".fresh AS ENUM ('a\b', 'it''s'); CREATE TYPE state AS ENUM ('a', 'b', E'c\n:d');
			CREATE TABLE t (id bigint PRIMARY KEY, name varchar(80), at timestamptz, state state, ratio float8, tags varchar(9)[], flag int, fresh "o'ther".fresh);`,
		target: `CREATE SCHEMA "o'ther"; CREATE TYPE state AS ENUM ('b', 'a'); CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name varchar(40) DEFAULT 'x',
			at date DEFAULT '2026-03-01', state state DEFAULT 'a', ratio real DEFAULT 0.1, tags varchar(2)[] DEFAULT '{a}', flag boolean DEFAULT true);
			COMMENT ON COLUMN t.name IS 'kept'; CREATE INDEX ON t (lower(name)); INSERT INTO t DEFAULT VALUES;`,
		unchanged: `SET TimeZone = 'UTC'; BEGIN; INSERT INTO t DEFAULT VALUES; SELECT name, at::timestamp, state, ratio, tags, flag::int, col_description('t'::regclass, 2) FROM t;
			ROLLBACK; SELECT indexname FROM pg_indexes WHERE tablename = 't' ORDER BY 1;`,
	},
	{
		name:       "a check on the old type",
		source:     `CREATE TABLE t (id int PRIMARY KEY, n text, m bigint);`,
		target:     `CREATE TABLE t (id int PRIMARY KEY, n int CHECK (n > 0), m int); INSERT INTO t VALUES (1, 2, 3);`,
		unchanged:  "SELECT * FROM t",
		errorsLeft: []string{"type-loss"},
	},
	{
		name: "date partitions",
		source: `CREATE TABLE t (day date PRIMARY KEY) PARTITION BY RANGE (day); CREATE TABLE a PARTITION OF t FOR VALUES FROM ('2019-01-01') TO ('2020-01-01');
			CREATE TABLE b PARTITION OF t FOR VALUES FROM ('2020-01-01') TO ('2200-01-01');
			CREATE TABLE fresh (n int PRIMARY KEY) PARTITION BY HASH (n); CREATE TABLE h PARTITION OF fresh FOR VALUES WITH (MODULUS 1, REMAINDER 0);`,
		target: `CREATE TABLE t (day date PRIMARY KEY) PARTITION BY RANGE (day); CREATE TABLE a PARTITION OF t FOR VALUES FROM ('2019-01-01') TO ('2020-01-01');
			INSERT INTO t VALUES ('2019-01-01');`,
		unchanged: "SELECT * FROM t",
	},
}
