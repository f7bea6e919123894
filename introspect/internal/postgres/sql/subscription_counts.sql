SELECT (SELECT count(*) FROM pg_subscription WHERE subenabled), (SELECT count(pid) FROM pg_stat_subscription);
