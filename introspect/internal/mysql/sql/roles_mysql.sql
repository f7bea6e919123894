-- A login starts with its default roles, unless the server activates all. A role that has roles always brings them along.
SELECT to_user, to_host, from_user
FROM mysql.role_edges e
WHERE @@GLOBAL.activate_all_roles_on_login
   OR EXISTS (SELECT 1 FROM mysql.role_edges above WHERE above.from_user = e.to_user)
   OR EXISTS (SELECT 1 FROM mysql.default_roles d WHERE d.user = e.to_user AND d.host = e.to_host AND d.default_role_user = e.from_user)
ORDER BY 1, 2, 3;
