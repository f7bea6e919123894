CREATE TABLE `events` (
  `at` datetime NOT NULL COMMENT "",
  `tags` array<varchar(20)> NULL COMMENT "",
  `who` struct<id int(11), name varchar(40)> NULL COMMENT ""
) ENGINE=OLAP
DUPLICATE KEY(`at`)
PARTITION BY date_trunc('day', at)
DISTRIBUTED BY RANDOM
PROPERTIES (
"replication_num" = "1"
);

CREATE TABLE `orders` (
  `id` bigint(20) NOT NULL COMMENT "",
  `total` decimal64(12, 2) NULL DEFAULT "0" COMMENT "net; in \"cents\"",
  `huge` largeint(40) NULL COMMENT "",
  INDEX by_huge (`huge`) USING BITMAP COMMENT ''
) ENGINE=OLAP
PRIMARY KEY(`id`)
COMMENT "订单"
PARTITION BY RANGE(`id`)
(PARTITION low VALUES [("-9223372036854775808"), ("500")),
PARTITION high VALUES [("500"), (MAXVALUE)))
DISTRIBUTED BY HASH(`id`) BUCKETS 4
ORDER BY(`huge`)
PROPERTIES (
"enable_persistent_index" = "true"
);
