SELECT tgrelid, tgname, tgtype::int, tgenabled::text FROM pg_trigger WHERE tgrelid IN (SELECT unnest($1::oid[])) AND NOT tgisinternal ORDER BY tgname;
