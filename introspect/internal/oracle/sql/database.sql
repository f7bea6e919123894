SELECT log_mode, force_logging, current_scn, supplemental_log_data_min, supplemental_log_data_pk, supplemental_log_data_ui,
       supplemental_log_data_fk, supplemental_log_data_all
FROM v$database;
