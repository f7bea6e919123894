SELECT force_logging /* 12.1 */ FROM dba_pdbs WHERE pdb_name = SYS_CONTEXT('USERENV', 'CON_NAME');
