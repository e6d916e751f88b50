/** A node's share of snapshots, backups and restores. The command line or the operator conducts them through the admin API. */
@NullMarked
package dev.ringfort.server.backup;

import org.jspecify.annotations.NullMarked;
