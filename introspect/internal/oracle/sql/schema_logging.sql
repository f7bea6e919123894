-- ADD SCHEMATRANDATA leaves no log group; it shows only here.
SELECT supplemental_log_data_pk, supplemental_log_data_ui, supplemental_log_data_fk, supplemental_log_data_all
FROM dba_capture_prepared_schemas
WHERE schema_name = :1;
