/**
 * The node's end of the admin API: enrollment, the ring, managed keyspaces, flush and compaction.
 * Its paths and records are those of {@link dev.ringfort.admin}.
 */
@NullMarked
package dev.ringfort.server.admin;

import org.jspecify.annotations.NullMarked;
