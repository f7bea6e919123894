// Package health holds the checks of servers and running pipelines against real ones.
//
// Each scenario starts from a healthy pair of servers, and puts it into one bad state. It shows the harm where that can be shown,
// and sees the finding come, and go again with its fix. They run on PostgreSQL 15 and 18, MySQL 5.7 and 8.4, and MariaDB.
package health
