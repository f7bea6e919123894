SELECT synonym_name, table_owner, table_name, db_link FROM dba_synonyms WHERE owner = :1 ORDER BY synonym_name;
