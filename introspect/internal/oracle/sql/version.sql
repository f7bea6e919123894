-- A column followed by a release exists only from that release on; where it is absent, NULL takes its place.
SELECT version, version_full /* 18 */ FROM product_component_version WHERE product LIKE 'Oracle%';
