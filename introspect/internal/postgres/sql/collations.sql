-- The column that holds ICU's locale has had three names.
SELECT collname, coalesce(nullif(coalesce(to_jsonb(c) ->> 'colllocale', to_jsonb(c) ->> 'colliculocale', collcollate), ''), 'und')
FROM pg_collation c
WHERE NOT collisdeterministic
ORDER BY 1;
