-- $1, $2, $3: the types, modifiers and collations that columns use.
SELECT format_type(u.type, u.modifier),
       coalesce((SELECT c.collname FROM pg_collation c, pg_type t WHERE c.oid = u.coll AND t.oid = u.type AND t.typcollation <> u.coll), '')
FROM unnest($1::oid[], $2::int[], $3::oid[]) WITH ORDINALITY AS u(type, modifier, coll, n)
ORDER BY u.n;
