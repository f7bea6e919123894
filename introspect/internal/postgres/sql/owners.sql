-- $1: the oids of roles. Each name is as a statement has it.
SELECT oid, oid::regrole::text FROM unnest($1::oid[]) AS oid;
