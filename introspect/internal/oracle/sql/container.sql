-- 12.1 and later.
SELECT name, application_root /* 12.2 */ FROM v$containers WHERE name = sys_context('USERENV', 'CON_NAME');
