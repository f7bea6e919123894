CREATE TABLE `events` (
  `at` datetimev2(3) NOT NULL,
  `tags` map<text,array<int>> NULL,
  `who` struct<id:int,name:text> NULL
) ENGINE=OLAP
DUPLICATE KEY(`at`)
PARTITION BY RANGE(`at`)
(PARTITION p202403 VALUES [('2024-03-01 00:00:00'), ('2024-04-01 00:00:00')))
DISTRIBUTED BY RANDOM BUCKETS AUTO
PROPERTIES (
"dynamic_partition.enable" = "true",
"dynamic_partition.time_unit" = "MONTH"
);

CREATE TABLE `orders` (
  `id` bigint NOT NULL,
  `total` decimalv3(12, 2) NULL DEFAULT "0" COMMENT 'net; in "cents"',
  `huge` largeint NULL,
  INDEX by_huge (`huge`) USING INVERTED
) ENGINE=OLAP
UNIQUE KEY(`id`)
COMMENT '订单'
AUTO PARTITION BY LIST (`id`)
()
DISTRIBUTED BY HASH(`id`) BUCKETS AUTO
PROPERTIES (
"enable_unique_key_merge_on_write" = "true"
);
