// Package lake reads the tables of Iceberg and Paimon from their metadata.
//
// Both formats describe a table in a JSON file, and write a new one for each change. iceberg.go and
// paimon.go turn such a file into a table. files.go finds the current file of each table on a disk.
//
// connect.go, query.go and read.go fetch Iceberg's metadata from a REST catalog. Its replies can hold
// storage credentials, so only the fields that are needed are decoded, and no error quotes a reply.
package lake
