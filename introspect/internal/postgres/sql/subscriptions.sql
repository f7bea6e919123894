-- subconninfo holds a password, and is never read. A number marks a column that came, or became readable, with that release.
SELECT coalesce(s.oid /* 14 */, (SELECT min(subid) FROM pg_stat_subscription WHERE subname = s.subname)),
       s.subname, pg_get_userbyid(s.subowner), s.subpublications, coalesce(s.subslotname, ''), s.subenabled,
       coalesce(s.subbinary /* 14 */, false),
       coalesce(s.subtwophasestate /* 15 */ <> 'd', false),
       coalesce(nullif(s.subskiplsn /* 15 */::text, '0/0'), ''),
       coalesce(s.subrunasowner /* 16 */, false),
       coalesce(s.suborigin /* 16 */ = 'none', false)
FROM pg_subscription s
WHERE s.subdbid = (SELECT oid FROM pg_database WHERE datname = current_database())
ORDER BY s.subname;
