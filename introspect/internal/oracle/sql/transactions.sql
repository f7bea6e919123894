SELECT s.sid, TO_CHAR(t.start_date, 'YYYY-MM-DD HH24:MI:SS') AS started, TO_CHAR(SYSDATE, 'YYYY-MM-DD HH24:MI:SS') AS server_time
FROM v$transaction t
JOIN v$session s ON s.saddr = t.ses_addr
ORDER BY t.start_date DESC;
