-- to_jsonb reaches the columns that only later releases have.
SELECT p.oid, p.pubname, p.puballtables, p.pubinsert, p.pubupdate, p.pubdelete, p.pubtruncate,
       coalesce((to_jsonb(p) ->> 'pubviaroot')::boolean, false), coalesce(to_jsonb(p) ->> 'pubgencols' = 's', false)
FROM pg_publication p
ORDER BY p.pubname;
