// Package ground is the proving ground for the pipelines that run on a JVM: Kafka Connect with
// Debezium, Flink CDC, and the engines that write Iceberg and Paimon.
//
// A scenario is a case in a file fixtures/cases/*/recorded.cases. Beside the files that driftcheck
// reads, it has writes.sql, with one step on each line. The tests here start the product from the
// case's own configuration, run each step on the source, wait until the pipeline has caught up or
// failed, and compare the rows. What they see is the case's line "harm". The product's own package
// then holds the prediction to that line, with no JVM. docs/testing.md says how to record one.
//
// Each product has a folder in java, with a pom.xml that pins its jars and a Main that answers
// the tests' requests. They clash with each other, so each gets a JVM of its own.
package ground
