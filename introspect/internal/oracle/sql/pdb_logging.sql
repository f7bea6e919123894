-- 12.1 and later. It ORs the settings of the container and the pluggable database.
SELECT minimal AS supplemental_log_data_min, primary_key AS supplemental_log_data_pk, unique_index AS supplemental_log_data_ui,
       foreign_key AS supplemental_log_data_fk, all_column AS supplemental_log_data_all
FROM dba_supplemental_logging;
