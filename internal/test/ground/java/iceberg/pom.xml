<?xml version="1.0" encoding="UTF-8"?>
<!-- Spark with Iceberg. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>driftcheck.test</groupId>
  <artifactId>iceberg</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
      <version>3.5.10</version>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-3.5_2.12</artifactId>
      <version>1.11.0</version>
    </dependency>
  </dependencies>
</project>
