/**
 * A durable queue of records in files, which hints and logged batches wait in. Records are appended one by one, and
 * read and deleted a file at a time.
 */
@NullMarked
package dev.ringfort.cluster.spool;

import org.jspecify.annotations.NullMarked;
