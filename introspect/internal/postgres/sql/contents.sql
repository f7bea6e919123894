SELECT EXISTS (SELECT FROM pg_largeobject_metadata), ARRAY(SELECT extname::text FROM pg_extension ORDER BY 1);
