SELECT trx_mysql_thread_id, TIMESTAMPDIFF(SECOND, CONVERT_TZ(trx_started, 'SYSTEM', '+00:00'), UTC_TIMESTAMP())
FROM information_schema.innodb_trx
WHERE trx_rows_modified > 0
ORDER BY trx_started
LIMIT 1;
